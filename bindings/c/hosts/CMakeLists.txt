# Hosts that test the linking. .ci/hosts adds this folder to the project that docs/linking.md shows.

add_executable(volley-shared ../examples/volley.c)
target_link_libraries(volley-shared PRIVATE tweenswarm::shared)

add_executable(two-runtimes two_runtimes.c)
target_link_libraries(two-runtimes PRIVATE tweenswarm::static "${NEIGHBOUR}")
