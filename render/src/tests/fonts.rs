use greenroom_protocol::draw::{Face, Figure, FontFile};

use super::figures::{BOLD, REGULAR, text_in};
use super::*;

/// Laid out in an embedded font, so that the file is read only by the renderer.
fn written_in(file: Vec<u8>, glyph: Option<u16>) -> Item {
    let mut item = text_in(Face::Embedded(&BOLD), "Ag\u{e9}", [5.0, 10.0], 40.0, Color::WHITE);
    let Figure::Text { layout, .. } = &mut item.figure else { unreachable!() };
    let layout = Arc::make_mut(layout);
    layout.runs[0].face = Face::Loaded(Arc::new(FontFile::new(file)));
    if let Some(id) = glyph {
        layout.runs[0].glyphs = 0..1;
        layout.glyphs[0].id = id;
    }
    item
}

/// An OTF file of 1,000 units to the em, whose only glyph is a square of 100.
fn square_otf() -> Vec<u8> {
    let mut head = vec![0; 54];
    head[18..20].copy_from_slice(&1000u16.to_be_bytes());
    let mut hhea = vec![0; 36];
    hhea[35] = 1;
    let outlines = [
        &[1, 0, 4, 1][..],
        // The font's name.
        &[0, 1, 1, 1, 2, b'A'],
        // Its dictionary: the glyphs are at 24, and the private part is empty.
        &[0, 1, 1, 1, 6, 139 + 24, 17, 139, 139 + 24, 18],
        // No strings and no subroutines.
        &[0, 0, 0, 0],
        // Move to the origin, go right, up and left, and end.
        &[0, 1, 1, 1, 9, 139, 139, 21, 239, 239, 39, 6, 14],
    ];
    let tables = [
        (b"CFF ", outlines.concat()),
        (b"head", head),
        (b"hhea", hhea),
        (b"hmtx", vec![0; 4]),
        (b"maxp", vec![0, 0, 0x50, 0, 0, 1]),
    ];
    let (mut directory, mut body) = (b"OTTO\0\x05\0\0\0\0\0\0".to_vec(), Vec::new());
    for (tag, table) in &tables {
        let numbers = [0, 12 + 16 * tables.len() + body.len(), table.len()];
        directory.extend(*tag);
        directory
            .extend(numbers.into_iter().flat_map(|it| u32::try_from(it).unwrap().to_be_bytes()));
        body.extend(table);
    }
    [directory, body].concat()
}

#[test]
fn each_loaded_font_draws_its_own_glyphs() {
    let embedded =
        draw([text_in(Face::Embedded(&BOLD), "Ag\u{e9}", [5.0, 10.0], 40.0, Color::WHITE)]);
    let [bold, regular] = [Face::Embedded(&BOLD), Face::Embedded(&REGULAR)]
        .map(|face| draw([written_in(face.file().bytes.to_vec(), None)]));
    assert_eq!(difference(&bold, &embedded), 0);
    assert!(ink(&regular) > 100.0 && ink(&regular) < ink(&bold) * 0.8);
}

#[test]
fn a_font_with_postscript_outlines_is_drawn() {
    for image in draw_on_each([written_in(square_otf(), Some(0))]) {
        assert_near(ink(&image), 16.0, 0.05);
    }
}

#[test]
fn a_damaged_font_stops_nothing_else_from_being_drawn() {
    let (ttf, otf) = (&BOLD.bytes[..], square_otf());
    let mut items = Vec::new();
    for length in [0, 3, 40, 400, 30_000, ttf.len() / 2] {
        items.push(written_in(ttf[..length].to_vec(), None));
    }
    for stride in (7..200).step_by(6) {
        let mut file = ttf.to_vec();
        file.iter_mut().skip(400).step_by(stride).for_each(|byte| *byte ^= 0x7f);
        items.push(written_in(file, None));
    }
    for (index, byte) in (0..otf.len()).flat_map(|index| [0, 1, 255].map(|byte| (index, byte))) {
        let mut file = otf.clone();
        file[index] = byte;
        items.push(written_in(file, Some(0)));
    }
    items.push(written_in(otf, Some(u16::MAX)));
    let sound = written_in(ttf.to_vec(), None);
    items.extend([figures::rect(SCREEN, Color::BLACK), sound.clone()]);
    assert_eq!(difference(&draw(items), &draw([sound])), 0);
}
