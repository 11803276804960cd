//! Tiled's formats, and what is drawn from them.

use std::io::Write;

use base64::prelude::*;
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};
use greenroom::prelude::*;
use serde_json::json;

use super::files::*;
use crate::support::{Image, InScene, Outcome};

const TWO_TILES: [[f32; 3]; 2] = [[0.0, 0.0, 0.0], [32.0, 16.0, 16.0]];

#[tokio::test]
async fn every_encoding_in_xml_and_json_gives_the_same_cells() -> Outcome {
    let raw = [1_u32, 0, 0, 3].map(u32::to_le_bytes).concat();
    let (mut gzip, mut zlib) = (
        GzEncoder::new(vec![], Compression::fast()),
        ZlibEncoder::new(vec![], Compression::fast()),
    );
    gzip.write_all(&raw).and_then(|()| zlib.write_all(&raw)).unwrap();
    // A Zstandard frame of one uncompressed block.
    let zstd = [&[0x28, 0xb5, 0x2f, 0xfd, 0x20, 16, 16 << 3 | 1, 0, 0], &raw[..]].concat();
    let xml = |data: &str| {
        tmx((2, 2), &format!(r#"<layer name="a" width="2" height="2">{data}</layer>"#))
    };
    let tmj = |data, encoding: &str, compression: &str| {
        let layer = json!({"type": "tilelayer", "name": "a", "width": 2, "height": 2, "data": data, "encoding": encoding, "compression": compression});
        let tileset =
            json!({"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "tiles.png"});
        json!({"orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 16, "tileheight": 16, "layers": [layer], "tilesets": [tileset]}).to_string()
    };
    let mut files = vec![
        ("a.tmx", xml(r#"<data><tile gid="1"/><tile/><tile/><tile gid="3"/></data>"#)),
        ("a.tmx", format!("\u{feff}{}", xml("<data encoding=\"csv\">\r\n1,0,\r\n0,3\r\n</data>"))),
        ("a.tmj", tmj(json!([1, 0, 0, 3]), "csv", "")),
    ];
    for (compression, bytes) in [
        ("", raw),
        ("gzip", gzip.finish().unwrap()),
        ("zlib", zlib.finish().unwrap()),
        ("zstd", zstd),
    ] {
        let text = BASE64_STANDARD.encode(bytes);
        files.push((
            "a.tmx",
            xml(&format!(
                "<data encoding=\"base64\" compression=\"{compression}\">\n {text}\n</data>"
            )),
        ));
        files.push(("a.json", tmj(json!(text), "base64", compression)));
    }
    for (path, text) in files {
        assert_eq!(drawn_tiles(&open(&[(path, &text)], |it| it).await?.0), TWO_TILES, "{text}");
    }
    Ok(())
}

#[tokio::test]
async fn an_external_tileset_is_found_from_its_own_folder_with_its_gaps_and_offset() -> Outcome {
    let map = tmx((2, 1), &layer("a", "", &["12"]))
        .replace(TILESET, r#"<tileset firstgid="1" source="../sets/a.tsx"/>"#);
    let set = r#"<tileset tilewidth="8" tileheight="8" spacing="3" margin="2"><tileoffset x="1" y="5"/><image source="../tiles.png"/></tileset>"#;
    let (game, _) = open(&[("maps/a.tmx", &map), ("sets/a.tsx", set)], |it| it).await?;
    assert_eq!(drawn_tiles(&game), [[2.0, 1.0, 13.0], [13.0, 17.0, 13.0]]);
    Ok(())
}

#[tokio::test]
async fn the_eight_flips_put_a_tiles_mark_in_eight_places() -> Outcome {
    let cells = Vec::from_iter((0..8_u32).map(|flags| (4 | flags << 29).to_string())).join(",");
    let map = tmx(
        (8, 1),
        &format!(r#"<layer width="8" height="1"><data encoding="csv">{cells}</data></layer>"#),
    );
    let image = Image::of(&mut open(&[("a.tmx", &map)], |it| it).await?.0).await?;
    // Diagonal is the lowest bit, then vertical, then horizontal.
    let marks = [(6, 1), (1, 6), (6, 14), (1, 9), (9, 1), (14, 6), (9, 14), (14, 9)];
    for (tile, own) in marks.into_iter().enumerate() {
        assert_eq!(
            Vec::from_iter(
                marks.into_iter().filter(|(x, y)| image.at(tile * 16 + x, *y) == [0; 3])
            ),
            [own]
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_layer_takes_its_groups_offset_opacity_tint_and_parallax() -> Outcome {
    let inner = layer("a", r##"offsetx="3" opacity="0.5" tintcolor="#ff0000""##, &["1"])
        + &layer("b", r#"visible="0""#, &["2"]);
    let map = tmx(
        (1, 1),
        &format!(
            r#"<group offsetx="100" offsety="50" opacity="0.5" parallaxx="0.5">{inner}</group>"#
        ),
    );
    let (mut game, _) = open(&[("a.tmx", &map)], |it| it).await?;
    game.cx(|cx| cx.camera.set_position(vec2(200.0, 0.0))).await?;
    game.step(1).await?;
    assert_eq!(drawn_tiles(&game), [[0.0, 103.0 + 100.0 + 280.0, 320.0]]);
    assert_eq!(game.drawn()[0].color, Color::rgb(1.0, 0.0, 0.0).alpha(0.25));
    Ok(())
}

#[tokio::test]
async fn an_animated_tile_keeps_each_frames_time() -> Outcome {
    let frames = r#"<tile id="0"><animation><frame tileid="3" duration="100"/><frame tileid="2" duration="300"/></animation></tile></tileset>"#;
    let (mut game, _) = open(
        &[("a.tmx", &tmx((1, 1), &layer("a", "", &["1"])).replace("</tileset>", frames))],
        |it| it,
    )
    .await?;
    for (frames, source) in [(4, 48.0), (2, 32.0), (16, 32.0), (2, 48.0)] {
        game.step(frames).await?;
        assert_eq!(drawn_tiles(&game)[0][0], source);
    }
    Ok(())
}

#[tokio::test]
async fn an_image_layer_repeats_across_the_screen() -> Outcome {
    let map = tmx(
        (1, 1),
        r#"<imagelayer offsetx="10" offsety="7" repeatx="1"><image source="tiles.png"/></imagelayer>"#,
    );
    let tiles = drawn_tiles(&open(&[("a.tmx", &map)], |it| it).await?.0);
    assert_eq!((tiles.len(), tiles[1]), (16, [0.0, 10.0, 7.0]));
    Ok(())
}

#[tokio::test]
async fn each_orientation_places_its_cells_and_finds_them_again() -> Outcome {
    for (kind, second_row) in [
        (r#""isometric""#, vec2(16.0, 16.0)),
        (r#""staggered" staggeraxis="y" staggerindex="odd""#, vec2(16.0, 16.0)),
        (r#""hexagonal" staggeraxis="y" staggerindex="even" hexsidelength="8""#, vec2(8.0, 20.0)),
        (r#""hexagonal" staggeraxis="x" staggerindex="odd" hexsidelength="8""#, vec2(8.0, 24.0)),
    ] {
        let map =
            tmx((3, 3), &layer("a", "", &["000", "100", "000"])).replace(r#""orthogonal""#, kind);
        let (mut game, _) = open(&[("a.tmx", &map)], |it| it).await?;
        assert_eq!(game.drawn()[0].bounds.center().round(), second_row, "{kind}");
        with_map(&mut game, |map| {
            for cell in (-2..5).flat_map(|x| (-2..5).map(move |y| (x, y))) {
                assert_eq!(
                    map.cell_at("a", map.cell_center("a", cell).unwrap() + vec2(3.0, -3.0)),
                    Some(cell)
                );
            }
        })
        .await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_world_places_its_maps_and_an_infinite_one_has_negative_cells() -> Outcome {
    let chunk = r#"<layer name="a"><data encoding="csv"><chunk x="-2" y="0" width="2" height="1">3,0</chunk></data></layer>"#;
    let (endless, plain) = (
        tmx((1, 1), chunk).replace("<map ", r#"<map infinite="1" "#),
        tmx((1, 1), &layer("a", "", &["1"])),
    );
    let world = json!({"maps": [{"fileName": "west.tmx", "x": 0, "y": 0}, {"fileName": "east.tmx", "x": 100, "y": 20}]});
    let (mut game, _) = open(
        &[("a.world", &world.to_string()), ("west.tmx", &plain), ("east.tmx", &endless)],
        |it| it,
    )
    .await?;
    assert_eq!(drawn_tiles(&game), [[0.0, 0.0, 0.0], [32.0, 68.0, 20.0]]);
    assert_eq!(with_map(&mut game, |map| map.get("east/a", (-2, 0))).await?, Some(3));
    Ok(())
}

#[tokio::test]
async fn a_game_reads_and_changes_cells() -> Outcome {
    let (mut game, _) =
        open(&[("a.tmx", &tmx((2, 2), &layer("a", "", &["30", "00"])))], |it| it).await?;
    with_map(&mut game, |map| {
        assert!(map.is("a", (0, 0), "water") && !map.is("a", (1, 0), "water"));
        assert_eq!(map.properties("a", (0, 0)).unwrap()["depth"], 3);
        assert_eq!(
            [
                map.set("a", (0, 0), 1),
                map.set("a", (1, 1), 3),
                map.set("a", (2, 0), 1),
                map.get("b", (0, 0))
            ],
            [Some(3), Some(0), None, None]
        );
    })
    .await?;
    game.step(1).await?;
    assert_eq!(drawn_tiles(&game), TWO_TILES);
    Ok(())
}

#[tokio::test]
async fn json_from_before_tiled_1_2_and_a_layers_properties_are_read() -> Outcome {
    let tileset = json!({"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "tiles.png", "tiles": {"0": {"type": "ice"}}, "tileproperties": {"0": {"grip": 2}}});
    let layer = json!({"type": "tilelayer", "name": "a", "width": 1, "height": 1, "data": [1], "properties": {"solid": true}});
    let map = json!({"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": [layer], "tilesets": [tileset]});
    let (mut game, _) = open(&[("a.json", &map.to_string())], |it| it).await?;
    with_map(&mut game, |map| {
        assert!(map.is("a", (0, 0), "ice") && map.is_solid_at(vec2(8.0, 8.0)));
        assert_eq!(map.properties("a", (0, 0)), Some(&json!({"grip": 2})));
    })
    .await
}

#[tokio::test]
async fn the_maps_of_a_world_pay_for_a_shared_tileset_once() -> Outcome {
    let set = r#"<tileset tilewidth="1" tileheight="1"><image source="tiles.png"/></tileset>"#;
    let map = tmx((1, 1), &layer("a", "", &["1"]))
        .replace(TILESET, r#"<tileset firstgid="1" source="a.tsx"/>"#);
    let world = json!({"maps": vec![json!({"fileName": "a.tmx"}); 2100]}).to_string();
    let (mut game, _) =
        open(&[("a.world", &world), ("a.tmx", &map), ("a.tsx", set)], |it| it).await?;
    assert_eq!(with_map(&mut game, |map| map.levels().count()).await?, 2100);
    Ok(())
}

#[tokio::test]
async fn a_map_that_a_world_lists_twice_is_two_levels_with_their_own_names_and_cells() -> Outcome {
    let room = tmx((1, 1), &layer("a", "", &["1"]));
    let maps = [("room.tmx", 0), ("room.tmx", 16), ("room 2.tmx", 32)];
    let world = json!({"maps": maps.map(|(file, x)| json!({"fileName": file, "x": x}))});
    let files = [("a.world", &*world.to_string()), ("room.tmx", &room), ("room 2.tmx", &room)];
    let (mut game, _) = open(&files, |it| it).await?;
    with_map(&mut game, |map| {
        assert_eq!(Vec::from_iter(map.levels().map(|it| &it.name)), ["room", "room 3", "room 2"]);
        map.set("room 3/a", (0, 0), 3);
    })
    .await?;
    game.save("slot").await?;
    game.load("slot").await?;
    assert_eq!(drawn_tiles(&game), [[0.0, 0.0, 0.0], [32.0, 16.0, 0.0], [0.0, 32.0, 0.0]]);
    Ok(())
}

#[tokio::test]
async fn a_repeated_layer_name_gets_a_number_that_no_other_layer_has() -> Outcome {
    let layers = [("a", "1"), ("a", "2"), ("a 2", "3")].map(|(name, row)| layer(name, "", &[row]));
    let (mut game, _) = open(&[("a.tmx", &tmx((1, 1), &layers.concat()))], |map| map).await?;
    let cells = with_map(&mut game, |map| {
        map.set("a 2", (0, 0), 4);
        ["a", "a 3", "a 2"].map(|name| map.get(name, (0, 0)))
    });
    assert_eq!(cells.await?, [1, 2, 4].map(Some));
    Ok(())
}
