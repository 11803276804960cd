//! Small image files that ask for far more memory than their pixels need.

use std::{fs, process::Command};

use greenroom::prelude::*;
use png::chunk::{ChunkType, iCCP, iTXt, zTXt};

use super::{
    fake_source::{ASSET_DIR, FakeSource},
    loading::Gallery,
};
use crate::support::{Image, Outcome, assert_fails};

const CAPPED: &str = "GREENROOM_TEST_IS_CAPPED";
const COLOR: [u8; 3] = [200, 50, 20];

/// Returns true if this process has its memory capped at 1 GB. Otherwise it runs the named test in
/// a process that has, checks that it passed, and returns false.
fn ensure_memory_cap(test: &str) -> bool {
    if std::env::var_os(CAPPED).is_some() {
        return true;
    }
    let mut rerun = Command::new("sh");
    rerun.args(["-c", r#"ulimit -d 1000000 && exec "$0" "$1""#]);
    let output =
        rerun.arg(std::env::current_exe().unwrap()).arg(test).env(CAPPED, "1").output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success() && out.contains("1 passed"), "{out}{errors}");
    false
}

/// A zlib stream of 8 MB that unpacks to 1.3 GB of zeros.
fn zlib_bomb() -> Vec<u8> {
    let bytes = |bits: String| -> Vec<u8> {
        let byte = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | (bit - b'0'));
        bits.as_bytes().chunks(8).map(byte).collect()
    };
    // These are deflate's fixed Huffman codes for the start of a final block, a literal zero, and
    // 258 repeats of the last byte.
    let (block, zero, run) = ("110", "00110000", "1100010100000");
    let (opening, runs) = (bytes([block, zero, run].concat()), bytes(run.repeat(8)));
    [&[0x78, 1], &opening[..], &runs.repeat(630_000), &[0; 5]].concat()
}

/// A PNG of 16 by 16 pixels, with this extra chunk before the image data.
fn png_with(kind: ChunkType, body: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 16, 16);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().unwrap();
    writer.write_chunk(kind, body).unwrap();
    writer.write_image_data(&COLOR.repeat(256)).unwrap();
    writer.finish().unwrap();
    bytes
}

fn bloated_pngs() -> [Vec<u8>; 3] {
    let starts: [(_, &[u8]); 3] = [(iCCP, b"a\0\0"), (zTXt, b"a\0\0"), (iTXt, b"a\0\x01\0\0\0")];
    starts.map(|(kind, start)| png_with(kind, &[start, &zlib_bomb()].concat()))
}

/// A PNG and a JPEG of a few hundred bytes at most, whose headers declare this width and height.
fn files_declaring_size(side: u16) -> [(&'static str, Vec<u8>); 2] {
    let mut png = Vec::new();
    let mut writer = png::Encoder::new(&mut png, side.into(), side.into()).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 1]).unwrap();
    drop(writer);
    let mut jpeg = fs::read(format!("{ASSET_DIR}/progressive.jpg")).unwrap();
    let header = jpeg.windows(2).position(|marker| marker == [0xff, 0xc2]).unwrap();
    jpeg[header + 5..][..4].copy_from_slice(&side.to_be_bytes().repeat(2));
    [("a.png", png), ("a.jpg", jpeg)]
}

#[tokio::test]
async fn a_colour_profile_or_a_text_is_never_unpacked() -> Outcome {
    if ensure_memory_cap("a_colour_profile_or_a_text_is_never_unpacked") {
        for file in bloated_pngs() {
            let mut game = FakeSource::default()
                .with("a.png", file)
                .game()
                .headless(Gallery::of(&["a.png"]))
                .await?;
            game.step(2).await?;
            assert_eq!(game.drawn()[0].bounds.size(), vec2(16.0, 16.0));
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_jpeg_with_megabytes_of_metadata_loads() -> Outcome {
    let mut file = fs::read(format!("{ASSET_DIR}/progressive.jpg")).unwrap();
    let segment = |marker: u8, start: &[u8]| {
        let mut segment = [&[0xff, marker, 0xff, 0xff], start].concat();
        segment.resize(2 + 0xffff, 0xff);
        segment.repeat(20)
    };
    let xmp = segment(0xe1, b"http://ns.adobe.com/xmp/extension/\0");
    file.splice(2..2, [segment(0xe1, b"Exif\0\0"), segment(0xe2, b"ICC_PROFILE\0"), xmp].concat());
    let game = FakeSource::default().with("a.jpg", file).game().size(200, 100);
    let mut game = game.headless(Gallery::of(&["a.jpg"])).await?;
    game.step(1).await?;
    let found = Image::of(&mut game).await?.at(3, 8);
    assert!(found.iter().zip(COLOR).all(|(a, b)| a.abs_diff(b) <= 3), "{found:?}");
    Ok(())
}

#[tokio::test]
async fn a_small_file_that_declares_a_huge_size_is_refused() -> Outcome {
    for (side, cause) in [(8_192, "cut short"), (65_535, "the limit is 8192")] {
        for (path, file) in files_declaring_size(side) {
            let mut game = FakeSource::default()
                .with(path, file)
                .game()
                .headless(Gallery::of(&[path]))
                .await?;
            assert_fails(game.step(1).await, &[path, cause]);
        }
    }
    Ok(())
}
