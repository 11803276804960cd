//! Files that are missing, cut, mislabelled, oversized or outside the folder.

use std::fs;

use greenroom::{AssetState, prelude::*};

use super::{
    fake_source::{ASSET_DIR, FakeSource, png},
    loading::Gallery,
};
use crate::support::{Blank, Image, InScene, Outcome, assert_fails, game};

fn sample(name: &str) -> Vec<u8> {
    fs::read(format!("{ASSET_DIR}/{name}")).unwrap()
}

#[tokio::test]
async fn a_bad_image_is_one_fault_with_its_path_and_cause_and_draws_a_placeholder() -> Outcome {
    let (good, jpeg) = (png(16, 16, [9; 3]), sample("progressive.jpg"));
    let cases = [
        ("empty.png", Vec::new(), "empty"),
        ("cut.png", good[..good.len() - 30].to_vec(), "cut short"),
        ("cut.jpg", jpeg[..jpeg.len() - 20].to_vec(), "cut short"),
        ("text.png", b"not a picture".to_vec(), "not a PNG or JPEG"),
        ("photo.png", jpeg, "is a JPEG, but is named as a PNG"),
        ("anim.png", b"GIF89a......".to_vec(), "Convert it"),
        ("wide.png", png(8193, 1, [0; 3]), "8193 × 1 pixels, and the limit is 8192"),
    ];
    for (path, bytes, cause) in cases {
        let mut game =
            FakeSource::default().with(path, bytes).game().headless(Gallery::of(&[path])).await?;
        assert_fails(game.step(1).await, &["gallery", path, cause]);
        game.step(2).await?;
        assert!(game.drawn()[0].source.is_some());
    }
    Ok(())
}

#[tokio::test]
async fn a_missing_image_names_the_folder_and_its_placeholder_can_be_seen() -> Outcome {
    let game = game().size(200, 100).asset_dir(ASSET_DIR).patience(60.0);
    let mut game = game.headless(Gallery::of(&["hero1.png", "hero2.png"])).await?;
    assert_fails(game.step(1).await, &["hero1.png", "hero2.png", "no such file", ASSET_DIR]);
    assert!(Image::of(&mut game).await?.pixels.contains(&[255, 0, 255]));
    Ok(())
}

#[tokio::test]
async fn bad_fonts_and_json_name_their_paths_and_causes() -> Outcome {
    let source = FakeSource::default().with("font.ttf", "words").with("cut.json", "{\n\"a\": [1,");
    let mut game = source.with("typed.json", r#"{"a": [1, "x"]}"#).game().headless(Blank).await?;
    let font = game.cx(|cx| cx.assets.font("font.ttf")).await?;
    let [_, typed] = game.cx(|cx| ["cut.json", "typed.json"].map(|it| cx.assets.json(it))).await?;
    assert_fails(game.step(1).await, &["font.ttf", "TTF or OTF", "cut.json", "line 2"]);
    assert_eq!(game.cx(move |cx| cx.assets.state(&font)).await?, AssetState::Failed);
    let parse =
        move |cx: &mut Cx| cx.assets.parse::<std::collections::BTreeMap<String, Vec<u8>>>(&typed);
    assert_fails(game.cx(parse).await, &["typed.json", "a[1]", "bad_assets.rs"]);
    Ok(())
}

#[tokio::test]
async fn an_oversized_file_is_refused_before_it_is_read() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("huge.png")).unwrap().set_len(1 << 40).unwrap();
    let mut game =
        game().asset_dir(&folder).patience(60.0).headless(Gallery::of(&["huge.png"])).await?;
    assert_fails(game.step(1).await, &["huge.png", "128 MiB"]);
    Ok(())
}

#[tokio::test]
async fn no_path_reaches_the_source_that_could_leave_the_folder() -> Outcome {
    for path in ["../a.png", "x/../../a.png", "/a.png", "..\\a.png", "C:a.png", "", ".. /a.png"] {
        let source = FakeSource::default();
        let mut game = source.game().headless(Gallery::of(&[path])).await?;
        assert_fails(game.step(1).await, &["must stay inside the asset folder"]);
        assert!(source.reads.take().is_empty(), "{path}");
    }
    Ok(())
}

#[tokio::test]
async fn a_path_in_a_save_cannot_leave_the_folder_either() -> Outcome {
    let source =
        FakeSource::default().with("a.png", png(1, 1, [0; 3])).with("../a.png", png(1, 1, [0; 3]));
    let mut game =
        source.game().scene::<Gallery>().collect_faults().headless(Gallery::of(&["a.png"])).await?;
    game.step(1).await?;
    game.save("slot").await?;
    let edited = game.export_save("slot").await?.replace("a.png", "../a.png");
    let mut edited: serde_json::Value = serde_json::from_str(&edited).unwrap();
    edited["checksum"].take();
    game.import_save("slot", edited.to_string()).await?;
    game.load("slot").await?;
    game.step(1).await?;
    assert_eq!(source.reads.take(), ["a.png"]);
    assert!(game.take_warnings().concat().contains("must stay inside the asset folder"));
    Ok(())
}

#[cfg(unix)]
#[tokio::test]
async fn a_link_out_of_the_folder_is_refused() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(format!("{ASSET_DIR}/grey.png"), folder.path().join("a.png"))
        .unwrap();
    let mut game =
        game().asset_dir(&folder).patience(60.0).headless(Gallery::of(&["a.png"])).await?;
    assert_fails(game.step(1).await, &["a.png", "link out of the asset folder"]);
    Ok(())
}

#[tokio::test]
async fn the_hash_does_not_depend_on_why_or_where_an_asset_is_missing() -> Outcome {
    let mut hashes = Vec::new();
    for game in [FakeSource::default().game(), game().asset_dir("nowhere").patience(60.0)] {
        let mut game = game.collect_faults().headless(Blank).await?;
        game.cx(|cx| cx.assets.texture("a.png")).await?;
        game.step(2).await?;
        assert_eq!(game.take_faults().len(), 1);
        hashes.push(game.state_hash().await?);
    }
    assert_eq!(hashes[0], hashes[1]);
    Ok(())
}
