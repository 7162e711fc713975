//! Lists the files in `profiles/`, so that adding a connector is adding one file.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=profiles");
    let mut files = Vec::new();
    for entry in fs::read_dir("profiles")? {
        let name = entry?.file_name().display().to_string();
        files.push(format!(
            r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/profiles/{name}"))"#
        ));
    }
    files.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("profiles.rs"), format!("&[{}]", files.join(",")))
}
