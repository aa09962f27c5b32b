fn main() {
    if let Err(error) = pkg_config::probe_library("optimsm") {
        panic!("put the lib/pkgconfig of an installed optimsm in PKG_CONFIG_PATH: {error}");
    }
}
