//! The program itself, where it ends before it has built anything.

use std::process::Command;

#[test]
fn a_bad_folder_is_refused_before_the_build() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    for (flags, cause) in
        [(["--out", "."], "did not write"), (["--assets", "art"], "no asset folder art")]
    {
        let mut program = Command::new(env!("CARGO_BIN_EXE_greenroom-web"));
        let output = program.args(flags).current_dir(&folder).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && said.contains(cause), "{said}");
    }
}
