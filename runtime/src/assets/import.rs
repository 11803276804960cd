//! What the importers of maps share: reading the files that a map names, within one limit.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use futures_util::future::join_all;
use glam::{IVec2, Vec2};
use greenroom_protocol::{
    Color,
    draw::Bitmap,
    map::{Layer, Level, MapData, REFERENCE_KEY},
    value::Json,
};
use serde::de::DeserializeOwned;

use super::{files::Files, images::Images};

/// The most that a map's files may come to once they are unpacked, apart from its images.
const MOST_BYTES: u64 = 256 << 20;
const MOST_FILES: usize = 4096;
/// The time that finding neighbours takes grows with the square of the number of levels.
pub(super) const MOST_LEVELS: usize = 4096;
const MOST_OBJECTS: usize = 100_000;
/// The most cells in the rectangle around a layer.
const MOST_CELLS: i64 = 1 << 26;
/// Past this many pixels or cells from the origin, an `f32` cannot place a tile exactly.
const FURTHEST: f32 = 16_000_000.0;
/// About what one object or one tile of a tileset takes.
pub(super) const BYTES_PER_ITEM: usize = 256;

/// The state of loading one map.
pub(super) struct Import<'a> {
    pub(super) path: &'a str,
    pub(super) warnings: BTreeSet<String>,
    files: &'a Files,
    images: &'a Images,
    bytes_left: u64,
    files_read: BTreeSet<String>,
}

impl<'a> Import<'a> {
    pub(super) fn new(files: &'a Files, images: &'a Images, path: &'a str) -> Self {
        Self {
            path,
            warnings: BTreeSet::new(),
            files,
            images,
            bytes_left: MOST_BYTES,
            files_read: BTreeSet::new(),
        }
    }

    /// Counts memory against the limit. Call it before taking that memory.
    pub(super) fn spend(&mut self, count: usize, bytes_each: usize) -> Result<(), String> {
        let bytes = (count as u64).saturating_mul(bytes_each as u64);
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(|| {
            format!(
                "it unpacks to more than the limit of {} MiB. Split it into smaller maps",
                MOST_BYTES >> 20
            )
        })?;
        Ok(())
    }

    /// Reads a text file, and gives it to `parse`. An error names the file, unless it is the map.
    pub(super) async fn parse<T>(
        &mut self,
        path: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, String> {
        self.count_files([path.into()])?;
        let bytes = self.files.read_nonempty(path).await.map_err(|why| self.in_file(path, why))?;
        self.spend(bytes.len(), 1)?;
        crate::text::decode(&bytes)
            .and_then(|text| parse(&text))
            .map_err(|why| self.in_file(path, why))
    }

    /// Loads images all at once, which saves much time in a browser.
    pub(super) async fn images(
        &mut self,
        paths: BTreeSet<String>,
    ) -> Result<BTreeMap<String, Arc<Bitmap>>, String> {
        self.count_files(paths.clone())?;
        let loaded = join_all(paths.iter().map(|path| self.images.load(self.files, path))).await;
        let named = paths.into_iter().zip(loaded).map(|(path, bitmap)| {
            bitmap.map_err(|why| self.in_file(&path, why)).map(|bitmap| (path, bitmap))
        });
        named.collect()
    }

    /// Makes an error name the file that it is about, unless that is the map itself.
    pub(super) fn in_file(&self, path: &str, why: String) -> String {
        if path == self.path { why } else { format!("it needs \"{path}\": {why}") }
    }

    /// Checks what every format must keep to, and gives each layer a name of its own.
    pub(super) fn finish(self, mut levels: Vec<Level>) -> Result<MapData, String> {
        let layers = || levels.iter().flat_map(|level| &level.layers);
        if layers().map(|layer| layer.objects().len()).sum::<usize>() > MOST_OBJECTS {
            return Err(format!(
                "it has more than the limit of {MOST_OBJECTS} objects. Split it into smaller maps"
            ));
        }
        if let Some(layer) = layers().find(|layer| !has_usable_numbers(layer)) {
            return Err(format!(
                "layer \"{}\" has a number that is not finite, or is further than {FURTHEST} pixels out. Fix it \
                 in the editor",
                layer.name
            ));
        }
        levels.iter_mut().for_each(|level| number_repeated_layers(&mut level.layers));
        Ok(MapData { levels, warnings: self.warnings.into_iter().collect() })
    }

    fn count_files(&mut self, paths: impl IntoIterator<Item = String>) -> Result<(), String> {
        self.files_read.extend(paths);
        if self.files_read.len() > MOST_FILES {
            return Err(format!(
                "it names more than the limit of {MOST_FILES} files. Split it into smaller maps"
            ));
        }
        Ok(())
    }
}

/// The second "Ground" becomes "Ground 2", or gets the next number that makes a name which is not
/// taken. A game's changes to cells are kept by the names of their level and layer, so two of those
/// must never share one.
pub(super) fn number_repeated_names(names: &[&str]) -> Vec<String> {
    let mut taken = BTreeSet::from_iter(names.iter().map(|&it| it.to_owned()));
    let mut last_numbers = BTreeMap::<&str, usize>::new();
    let numbered = |&name| {
        let number = last_numbers.entry(name).or_default();
        *number += 1;
        if *number == 1 {
            return name.to_owned();
        }
        while !taken.insert(format!("{name} {number}")) {
            *number += 1;
        }
        format!("{name} {number}")
    };
    names.iter().map(numbered).collect()
}

/// A layer that gets a number keeps its plain name as an alias, for the map's rules to select.
fn number_repeated_layers(layers: &mut [Layer]) {
    let names = number_repeated_names(&Vec::from_iter(layers.iter().map(|it| &*it.name)));
    for (layer, name) in layers.iter_mut().zip(names).filter(|(it, name)| it.name != *name) {
        layer.aliases.push(std::mem::replace(&mut layer.name, name));
    }
}

fn has_usable_numbers(layer: &Layer) -> bool {
    let is_near = |point: Vec2| point.abs().cmple(Vec2::splat(FURTHEST)).all();
    let mut objects = layer.objects().iter();
    [layer.offset, layer.parallax, layer.parallax_origin, Vec2::splat(layer.color.a)]
        .into_iter()
        .all(is_near)
        && objects.all(|it| {
            [it.position, it.size, Vec2::new(it.rotation, it.opacity)].into_iter().all(is_near)
        })
}

/// Checks a rectangle of cells, and returns how many it has.
pub(super) fn count_cells(min: IVec2, size: IVec2) -> Result<usize, String> {
    let count = size.as_i64vec2().element_product();
    let is_near = min.as_vec2().abs().max(size.as_vec2()).max_element() <= FURTHEST;
    usize::try_from(count).ok().filter(|_| is_near && size.min_element() >= 0 && count <= MOST_CELLS).ok_or_else(|| {
        format!(
            "it has {} × {} cells from {min}, and the limit is {MOST_CELLS} in a layer. Split it into smaller maps",
            size.x, size.y
        )
    })
}

pub(super) fn check_cell_size(size: Vec2) -> Result<Vec2, String> {
    let is_usable =
        size.cmpge(Vec2::ONE).all() && size.cmple(Vec2::splat(Bitmap::MAX_SIDE as f32)).all();
    is_usable.then_some(size).ok_or_else(|| {
        format!(
            "its tiles measure {} × {}. Give 1 to {} pixels a side",
            size.x,
            size.y,
            Bitmap::MAX_SIDE
        )
    })
}

pub(super) fn from_json<T: DeserializeOwned>(text: &str, what: &str) -> Result<T, String> {
    serde_json::from_str(text)
        .map_err(|cause| format!("it is cut short, or is not {what} ({cause}). Save it again"))
}

/// Reads `#rrggbb` or `#aarrggbb`. The `#` may be missing.
pub(super) fn color(text: &str) -> Option<Color> {
    let digits = text.trim_start_matches('#');
    let number = u32::from_str_radix(digits, 16).ok()?;
    let alpha = if digits.len() > 6 { (number >> 24) as f32 / 255.0 } else { 1.0 };
    Some(Color::hex(number & 0xff_ffff).alpha(alpha))
}

/// The value of a property that refers to an object.
pub(super) fn reference(id: &str, level: &str) -> Json {
    serde_json::json!({ REFERENCE_KEY: true, "id": id, "level": level })
}

/// Fills in each level's neighbours: those of its world that it touches or overlaps.
pub(super) fn find_neighbours(levels: &mut [Level]) {
    for index in 0..levels.len() {
        let own = &levels[index].info;
        let others =
            levels.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, it)| &it.info);
        let touching = others.filter(|it| it.world == own.world && it.bounds.overlaps(own.bounds));
        levels[index].info.neighbours = touching.map(|it| it.name.clone()).collect();
    }
}
