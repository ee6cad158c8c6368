# The version and the date that a tarball and a package carry. Load it from the top of the tree.
# shellcheck disable=SC2034

version=$(sed -n 's/.*UAVS_VERSION "\(.*\)"/\1/p' core/base/version.h)

# The date is that of the last commit, which a tarball gives to each of its files.
if [[ -z ${SOURCE_DATE_EPOCH:-} && -e .git ]]; then
    SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
fi
export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(stat -c %Y LICENSE)}
