TESTS += tests/formats/stored.sh
EXTRA_DIST += tests/formats/stored.sh tests/formats/1
