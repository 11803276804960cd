//! Each bad file is one fault, which names it and the cause.

use std::io::Write;

use base64::prelude::*;
use greenroom::{TileMap, prelude::*};

use super::{aseprite_file::AsepriteFile, files::*};
use crate::support::{Blank, InScene, Outcome};

async fn faults(game: Game, path: &str, level: Option<&'static str>) -> Result<Vec<String>, Error> {
    let (mut game, path) = (game.collect_faults().headless(Blank).await?, path.to_owned());
    game.cx(move |cx| match path.ends_with(".ase") {
        true => cx.world.spawn((Sprite::new(cx.assets.texture(&path)),)),
        false => cx
            .world
            .spawn((level.into_iter().fold(TileMap::new(cx.assets.map(&path)), TileMap::level),)),
    })
    .await?;
    game.step(3).await?;
    Ok(game.take_faults().into_iter().map(|it| it.message).collect())
}

#[track_caller]
fn assert_one(faults: &[String], path: &str, cause: &str) {
    assert!(
        matches!(faults, [only] if only.contains(path) && only.contains(cause)),
        "{cause}: {faults:?}"
    );
}

#[tokio::test]
async fn a_bad_map_is_one_fault_with_its_cause() -> Outcome {
    let good = tmx((1, 1), &layer("a", "", &["1"]));
    let with_tileset = |source: &str| {
        good.replace(TILESET, &format!(r#"<tileset firstgid="1" source="{source}"/>"#))
    };
    let mut bomb = flate2::write::ZlibEncoder::new(vec![], flate2::Compression::fast());
    bomb.write_all(&vec![0; 1 << 20]).unwrap();
    let bomb = format!(
        r#""base64" compression="zlib">{}<"#,
        BASE64_STANDARD.encode(bomb.finish().unwrap())
    );
    let project = super::ldtk::project().to_string();
    for (path, text, cause) in [
        ("a.tmx", with_tileset("gone.tsx"), "\"gone.tsx\""),
        ("a.tmx", with_tileset("../secret.tsx"), "outside the asset folder"),
        ("a.tmx", good.replace("tiles.png", "/etc/tiles.png"), "outside the asset folder"),
        ("a.tmx", good[..good.len() - 20].into(), "cut short"),
        (
            "a.tmx",
            tmx((1, 1), r#"<objectgroup><object template="loop.tx"/></objectgroup>"#),
            "cycle of templates",
        ),
        ("a.tmx", good.replace("orthogonal", "oblique"), "\"oblique\" is not supported"),
        (
            "a.tmx",
            good.replace(r#"width="1" height="1""#, r#"width="2000000" height="2000000""#),
            "limit",
        ),
        ("a.tmx", good.replace(r#""csv">1<"#, &bomb), "should have 1 × 1 cells"),
        ("a.tmx", tmx((1, 1), &"<group>".repeat(50_000)), "nests deeper"),
        ("a.ldtk", project.replace("1.5.3", "2.0.0"), "LDtk 2.0.0"),
        ("a.ldtk", project.replace("tiles.png", "gone.png"), "\"gone.png\""),
        ("a.ldtk", project.replace(r#""__cWid":2"#, r#""__cWid":2000000000"#), "limit"),
        ("a.ldtk", project[..99].into(), "cut short"),
        ("a.txt", good.clone(), "is not a map"),
    ] {
        let game = game_with(&[
            (path, &text),
            ("loop.tx", r#"<template><object template="loop.tx"/></template>"#),
        ]);
        assert_one(&faults(game, path, None).await?, path, cause);
    }
    assert_one(
        &faults(game_with(&[("a.ldtk", &project)]), "a.ldtk", Some("North")).await?,
        "a.ldtk",
        r#"["West", "East"]"#,
    );
    Ok(())
}

#[tokio::test]
async fn a_bad_aseprite_file_is_one_fault_with_its_cause() -> Outcome {
    let file = |side, blend_mode| {
        AsepriteFile::new(side, side).layer("a", blend_mode, true).frame(9, &[[1; 4]]).bytes()
    };
    for (bytes, cause) in [
        (file(4, 0)[..200].to_vec(), "cut short"),
        (file(65_535, 0), "8192"),
        (file(4, 99), "newer Aseprite"),
    ] {
        assert_one(
            &faults(game_with(&[]).embed("a.ase", bytes.leak()), "a.ase", None).await?,
            "a.ase",
            cause,
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_rule_that_selects_nothing_is_a_warning() -> Outcome {
    let map = tmx((1, 1), &layer("Rock", "", &["1"]));
    let warnings = open(&[("a.tmx", &map)], |it| it.solid("rock").solid("Rock").one_way("water"))
        .await?
        .0
        .take_warnings();
    assert_one(&warnings, "a.tmx", "is called \"rock\"");
    Ok(())
}
