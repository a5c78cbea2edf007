-- For Neovim 0.11 or later. It runs beside clangd.
vim.filetype.add({ extension = { hip = 'cuda' } })
vim.lsp.config('warplint', {
  cmd = { 'warplint', 'lsp' },
  filetypes = { 'cuda', 'python' },
  root_markers = { 'compile_commands.json', '.git' },
})
vim.lsp.enable('warplint')
