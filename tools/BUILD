exports_files([
    "packages.txt",
    "sysroot.sh",
])
