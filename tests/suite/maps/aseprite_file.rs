//! Writes small Aseprite files, in which each cel is one colour.

pub(super) struct AsepriteFile {
    size: [u16; 2],
    /// The chunks that go into the first frame.
    leading: Vec<Vec<u8>>,
    frames: Vec<(u16, Vec<Vec<u8>>)>,
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len().try_into().unwrap()]), text.into()].concat()
}

/// A chunk, a frame or a whole file: its length, its type, and its body.
fn block(kind: u16, body: &[u8]) -> Vec<u8> {
    [&u32::try_from(body.len() + 6).unwrap().to_le_bytes()[..], &kind.to_le_bytes(), body].concat()
}

impl AsepriteFile {
    pub(super) fn new(width: u16, height: u16) -> Self {
        Self { size: [width, height], leading: vec![], frames: vec![] }
    }

    pub(super) fn layer(mut self, name: &str, blend_mode: u16, is_visible: bool) -> Self {
        let body =
            [words(&[is_visible.into(), 0, 0, 0, 0, blend_mode]), vec![255, 0, 0, 0], string(name)];
        self.leading.push(block(0x2004, &body.concat()));
        self
    }

    /// Each is a name, the first and the last frame, a direction and a number of repeats.
    pub(super) fn tags(mut self, tags: &[(&str, u16, u16, u8, u16)]) -> Self {
        let mut body = words(&[tags.len().try_into().unwrap(), 0, 0, 0, 0]);
        for &(name, first, last, direction, repeats) in tags {
            body.extend(
                [
                    words(&[first, last]),
                    vec![direction],
                    words(&[repeats]),
                    vec![0; 10],
                    string(name),
                ]
                .concat(),
            );
        }
        self.leading.push(block(0x2018, &body));
        self
    }

    /// With a colour for each layer. A cel is at most 64 pixels a side.
    pub(super) fn frame(mut self, milliseconds: u16, colors: &[[u8; 4]]) -> Self {
        let [width, height] = self.size.map(|it| it.min(64));
        let cels = (0..).zip(colors).map(|(layer, color)| {
            let header = [
                words(&[layer, 0, 0]),
                vec![255],
                words(&[0, 0]),
                vec![0; 5],
                words(&[width, height]),
            ];
            block(0x2005, &[header.concat(), color.repeat(usize::from(width * height))].concat())
        });
        self.frames.push((milliseconds, cels.collect()));
        self
    }

    pub(super) fn bytes(mut self) -> Vec<u8> {
        let mut body =
            words(&[self.frames.len().try_into().unwrap(), self.size[0], self.size[1], 32, 1]);
        body.resize(122, 0);
        for (milliseconds, cels) in self.frames {
            let chunks = [std::mem::take(&mut self.leading), cels].concat();
            let count = chunks.len().try_into().unwrap();
            body.extend(block(
                0xf1fa,
                &[words(&[count, milliseconds, 0, count, 0]), chunks.concat()].concat(),
            ));
        }
        block(0xa5e0, &body)
    }
}
