# shellcheck shell=bash
# Install the library in a scratch folder, then build the example against it and run it
# shellcheck source=scripts/lib/serve.sh
source scripts/lib/serve.sh
build_program
cmake --install build --component library --prefix "$scratch/prefix" >/dev/null
cmake -S examples/post_comment -B "$scratch/example" -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" >/dev/null
compile "$scratch/example"

start_server build/cao-sim serve
(cd "$scratch" && GH_TOKEN=bot example/post_comment "$url" octo/widgets 7 'From the example')
GH_TOKEN=bot build/cao-sim api --policy single-attempt --base-url "$url" repos/octo/widgets/issues/7/comments |
  grep -o 'From the example'
