//! Text assets in the encodings that editors write.

use greenroom::prelude::*;

use crate::support::{Blank, InScene, Outcome, game};

async fn read_json(bytes: Vec<u8>) -> Result<(Option<String>, Vec<Fault>), Error> {
    let mut game = game().embed("name.json", bytes.leak()).collect_faults().headless(Blank).await?;
    let file = game.cx(|cx| cx.assets.json("name.json")).await?;
    game.step(2).await?;
    Ok((game.cx(move |cx| cx.assets.parse(&file)).await?, game.take_faults()))
}

fn utf16(bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}\"Café\"".encode_utf16().flat_map(bytes_of).collect()
}

#[tokio::test]
async fn utf_8_and_marked_utf_16_read_alike() -> Outcome {
    let plain = ["\"Café\"", "\u{feff}\"Café\"\r\n"].map(Vec::from);
    for bytes in plain.into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        assert_eq!(read_json(bytes).await?.0.as_deref(), Some("Café"));
    }
    Ok(())
}

#[tokio::test]
async fn malformed_text_is_refused_with_its_cause() -> Outcome {
    let half_a_pair = [&utf16(u16::to_le_bytes)[..4], &[0x00, 0xd8, b'"', 0]].concat();
    for (bytes, cause) in [(b"\"Caf\xe9\"".into(), "valid UTF-8"), (half_a_pair, "valid UTF-16")] {
        let (text, faults) = read_json(bytes).await?;
        assert_eq!(text, None);
        let message = &faults[0].message;
        assert!(message.contains(cause) && message.contains("saved as UTF-8"), "{message}");
    }
    Ok(())
}
