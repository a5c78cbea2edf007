name: packages
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  packages:
    runs-on: ubuntu-latest
    container: debian:trixie
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates dpkg-dev file gh git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with: { micromamba-binary-path: /usr/local/bin/micromamba }
      - name: The tag names the version
        run: grep -F "project(warplint VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: ./dev test
      - run: ./dev package
      - run: test/integrations/try-packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes build/warplint*.{whl,conda,tar.gz,deb}
        shell: bash
        env: { GH_TOKEN: "${{ github.token }}" }
