#pragma once

namespace cooperative_groups {

struct thread_group {
  void sync() const;
  unsigned thread_rank() const, size() const, num_threads() const;
};

struct thread_block : thread_group {
  static void sync();
  static unsigned thread_rank(), size(), num_threads();
  static dim3 group_index(), thread_index(), group_dim(), dim_threads();
};

struct grid_group : thread_group {
  bool is_valid() const;
  static unsigned long long thread_rank(), size(), num_threads(), block_rank(),
      num_blocks();
  static dim3 group_dim(), dim_blocks(), block_index();
};

struct cluster_group : thread_group {
  static unsigned block_rank(), num_blocks();
  static dim3 dim_blocks(), block_index();
  template <class T> static T *map_shared_rank(T *, int);
};

struct __lanes : thread_group {
  unsigned meta_group_rank() const, meta_group_size() const, ballot(int) const;
  int any(int) const, all(int) const;
  template <class T> T shfl(T, int) const;
  template <class T> T shfl_up(T, unsigned) const;
  template <class T> T shfl_down(T, unsigned) const;
  template <class T> T shfl_xor(T, unsigned) const;
  template <class T> unsigned match_any(T) const;
  template <class T> unsigned match_all(T, int &) const;
};

struct coalesced_group : __lanes {};

template <unsigned Size, class Parent = void>
struct thread_block_tile : __lanes {
  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
};

template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

thread_block this_thread_block();
template <unsigned N> thread_block this_thread_block(block_tile_memory<N> &);
grid_group this_grid();
cluster_group this_cluster();
thread_block_tile<1> this_thread();
coalesced_group coalesced_threads();
template <unsigned Size, class Group>
thread_block_tile<Size> tiled_partition(const Group &);
thread_group tiled_partition(const thread_group &, unsigned);
coalesced_group binary_partition(const __lanes &, bool),
    labeled_partition(const __lanes &, int);

template <class Group> void sync(const Group &);
template <class Group> void wait(const Group &);
template <class Group, class... Args> void memcpy_async(const Group &, Args...);

template <class T> struct plus {};
template <class T> struct less {};
template <class T> struct greater {};
template <class T> struct bit_and {};
template <class T> struct bit_or {};
template <class T> struct bit_xor {};
template <class Group, class T, class Op> T reduce(const Group &, T, Op);
template <class Group, class T, class... Op>
T inclusive_scan(const Group &, T, Op...);
template <class Group, class T, class... Op>
T exclusive_scan(const Group &, T, Op...);

} // namespace cooperative_groups
