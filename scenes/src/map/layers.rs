//! The layers of a loaded map that one `TileMap` shows, with the game's changes.

use std::sync::{
    Arc, Mutex, OnceLock,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use glam::IVec2;
use greenroom_protocol::{
    Rect,
    map::{Content, ID_BITS, Layer, Level, MapData},
};
use rpds::RedBlackTreeMapSync;
use rustc_hash::FxHashMap;

use super::rules::{Role, Rules, Selectable};
use super::spelling::near_miss;
use crate::util::lock;

/// The cells of one layer that differ from the file's.
pub(super) type ChangedCells = RedBlackTreeMapSync<(i32, i32), u32>;

/// What follows from a file and a game's rules. It is worked out again after a load.
#[derive(Debug)]
pub(super) struct ShownLayers {
    pub(super) data: Arc<MapData>,
    /// Indices into the file's levels.
    pub(super) levels: Vec<usize>,
    pub(super) layers: Vec<ShownLayer>,
    pub(super) bounds: Rect,
    /// The first name that `find` did not know, and whether that has been looked into.
    missed: (OnceLock<String>, AtomicBool),
}

#[derive(Debug)]
pub(super) struct ShownLayer {
    /// `Level/Layer`, which its changes are saved under.
    pub(super) path: String,
    level: usize,
    index: usize,
    z: f32,
    is_y_sorted: bool,
    /// The role of each tile that has been asked about.
    roles: Mutex<FxHashMap<u32, Role>>,
}

/// One shown layer, for reading.
pub(crate) struct LayerView<'a> {
    pub(crate) level: &'a Level,
    pub(crate) layer: &'a Layer,
    pub(crate) z: f32,
    pub(crate) is_y_sorted: bool,
    pub(super) shown: &'a ShownLayer,
    pub(super) rules: &'a Rules,
    changes: Option<&'a ChangedCells>,
}

impl ShownLayers {
    /// Of a whole world, it takes the levels at the depth nearest to 0, since the others overlap them.
    pub(super) fn new(data: Arc<MapData>, rules: &Rules) -> Self {
        let is_named = |&index: &usize| {
            let (info, first) = (&data.levels[index].info, &data.levels[0].info);
            rules
                .level
                .as_ref()
                .map_or(info.world == first.world, |it| [&info.name, &info.world].contains(&it))
        };
        let mut levels = Vec::from_iter((0..data.levels.len()).filter(is_named));
        let depth =
            levels.iter().map(|&it| data.levels[it].info.depth).min_by_key(|it| it.unsigned_abs());
        levels.retain(|&it| Some(data.levels[it].info.depth) == depth);
        let layers = levels
            .iter()
            .flat_map(|&index| ShownLayer::all_of(&data.levels[index], index, rules))
            .collect();
        let corners =
            levels.iter().map(|&it| data.levels[it].info.bounds).flat_map(|it| [it.min, it.max]);
        let bounds = if levels.is_empty() { Rect::default() } else { Rect::enclosing(corners) };
        Self { data, levels, layers, bounds, missed: Default::default() }
    }

    pub(super) fn view<'a>(
        &'a self,
        shown: &'a ShownLayer,
        rules: &'a Rules,
        changes: Option<&'a ChangedCells>,
    ) -> LayerView<'a> {
        let (level, ShownLayer { index, z, is_y_sorted, .. }) =
            (&self.data.levels[shown.level], shown);
        LayerView {
            level,
            layer: &level.layers[*index],
            z: *z,
            is_y_sorted: *is_y_sorted,
            shown,
            rules,
            changes,
        }
    }

    /// The first layer of cells that goes by this name, or by this `Level/Layer`.
    pub(super) fn find(&self, name: &str) -> Option<&ShownLayer> {
        let layer = |it: &ShownLayer| &self.data.levels[it.level].layers[it.index];
        let mut all = self.layers.iter();
        let found = all
            .find(|it| layer(it).cells().is_some() && (it.path == name || layer(it).name == name));
        if found.is_none() {
            self.missed.0.get_or_init(|| name.into());
        }
        found
    }

    /// Returns, once, a name that `find` did not know, and the layer's name that it nearly is.
    pub(super) fn take_misspelling(&self) -> Option<(&str, &str)> {
        let wanted = self.missed.0.get().filter(|_| !self.missed.1.swap(true, Relaxed))?;
        let names = self
            .layers
            .iter()
            .flat_map(|it| [&*self.data.levels[it.level].layers[it.index].name, &it.path]);
        Some((wanted, near_miss(wanted, names)?))
    }
}

impl ShownLayer {
    fn all_of(level: &Level, level_index: usize, rules: &Rules) -> impl Iterator<Item = Self> {
        let is_y_sorted = |layer: &Layer| rules.y_sorted.iter().any(|name| layer.is_called(name));
        // The game's own entities, at z 0, go among the props or else on the last layer of objects.
        let has_objects = |layer: &Layer| matches!(layer.content, Content::Objects(_));
        let at_zero = level
            .layers
            .iter()
            .position(is_y_sorted)
            .or_else(|| level.layers.iter().rposition(has_objects));
        let at_zero = at_zero.unwrap_or(level.layers.len().saturating_sub(1));
        level.layers.iter().enumerate().map(move |(index, layer)| {
            let given = rules.depths.iter().rfind(|(name, _)| layer.is_called(name)).map(|it| it.1);
            let z = given.unwrap_or(if is_y_sorted(layer) {
                0.0
            } else {
                index as f32 - at_zero as f32
            });
            let path = format!("{}/{}", level.info.name, layer.name);
            Self {
                path,
                level: level_index,
                index,
                z,
                is_y_sorted: is_y_sorted(layer),
                roles: Mutex::default(),
            }
        })
    }
}

impl LayerView<'_> {
    pub(crate) fn has_changes(&self) -> bool {
        self.changes.is_some()
    }

    #[inline]
    pub(crate) fn change(&self, cell: (i32, i32)) -> Option<u32> {
        self.changes?.get(&cell).copied()
    }

    /// The cell's value with its flags. None outside the layer.
    #[inline]
    pub(super) fn value(&self, cell: IVec2) -> Option<u32> {
        let cells = &self.layer.cells()?.cells;
        cells.contains(cell).then(|| self.change(cell.into()).unwrap_or_else(|| cells.get(cell)))
    }

    pub(super) fn role_of_tile(&self, value: u32) -> Role {
        if value == 0 {
            return Role::Passable;
        }
        let selectable = Selectable { layer: self.layer, value: Some(value), object: None };
        *lock(&self.shown.roles)
            .entry(value & ID_BITS)
            .or_insert_with(|| self.rules.role(selectable))
    }

    pub(crate) fn role_of_object(&self, object: &greenroom_protocol::map::Object) -> Role {
        self.rules.role(Selectable { layer: self.layer, value: object.tile, object: Some(object) })
    }
}
