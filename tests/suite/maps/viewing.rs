//! The `viewer` example.
#![expect(dead_code, reason = "the example's `main` function")]

#[path = "../../../examples/examples/viewer/main.rs"]
mod viewer;

use std::{fs, io::Cursor};

use greenroom::prelude::*;

use super::{aseprite_file::AsepriteFile, files::*};
use crate::support::Outcome;

#[test]
fn it_writes_a_map_a_level_or_a_frame_at_its_own_size() {
    let folder = tempfile::tempdir().unwrap();
    let sprite = AsepriteFile::new(2, 3)
        .layer("a", 0, true)
        .frame(9, &[[1; 4]])
        .frame(9, &[[5, 6, 7, 8]])
        .bytes();
    let map = tmx((2, 1), &layer("a", r#"opacity="0.6""#, &["03"])).into_bytes();
    for (name, bytes) in [
        ("tiles.png", tiles_png()),
        ("a.tmx", map),
        ("a.ase", sprite),
        ("a.ldtk", super::ldtk::project().to_string().into()),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let out = folder.path().join("out.png");
    let export = |words: &[&str]| {
        let all =
            [&[folder.path().to_str().unwrap(), "--png", out.to_str().unwrap()], words].concat();
        viewer::run(all.into_iter().map(String::from)).map_err(|it| it.to_string())?;
        let mut reader =
            png::Decoder::new(Cursor::new(fs::read(&out).unwrap())).read_info().unwrap();
        let (size, row) =
            (reader.info().size(), reader.next_row().unwrap().unwrap().data().to_vec());
        Ok::<_, String>((size, [&row[..4], &row[row.len() - 4..]].concat()))
    };
    assert_eq!(export(&["a.tmx"]), Ok(((32, 16), vec![0, 0, 0, 0, 0, 0, 255, 153])));
    assert_eq!(export(&["a.ldtk", "--level", "East"]), Ok(((32, 32), [0, 0, 255, 255].repeat(2))));
    assert_eq!(export(&["a.ase", "--frame", "1"]), Ok(((2, 3), [5, 6, 7, 8].repeat(2))));
    assert!(export(&["b.tmx"]).unwrap_err().contains("cannot load \"b.tmx\""));
}

#[tokio::test]
async fn it_lists_objects_and_pans_and_zooms() -> Outcome {
    let map = tmx(
        (2, 1),
        &(layer("a", "", &["01"]) + r#"<objectgroup><object id="4" name="start"/></objectgroup>"#),
    );
    let mut game = game_with(&[("a.tmx", &map)])
        .headless(viewer::scene::Viewer::new("a.tmx", true, None, None))
        .await?;
    game.step(2).await?;
    game.click("start (4)").await?;
    assert_eq!(drawn_tiles(&game), [[0.0, 912.0, 270.0]]);
    game.point_at(vec2(900.0, 500.0));
    game.scroll(vec2(0.0, -4.0));
    game.tap(Key::Down).await?;
    assert!(
        matches!(drawn_tiles(&game)[..], [[_, 653.0, y]] if y < 270.0),
        "{:?}",
        drawn_tiles(&game)
    );
    Ok(())
}
