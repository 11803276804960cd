//! The component that shows a map, and holds the changes to its cells.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use greenroom_protocol::{
    Rect,
    map::{ID_BITS, Layer, MapData, MapLevel},
    value::Json,
};
use rpds::RedBlackTreeMapSync;
use serde::{Deserialize, Serialize};

use super::{
    layers::{ChangedCells, LayerView, ShownLayers},
    rules::{Role, Rules, Selectable, Selector},
};
use crate::{
    assets::{Handle, MapFile},
    looks::Material,
};

/// After this many edits the list of them starts afresh, and physics looks at all its chunks once.
const MOST_LISTED_EDITS: u32 = 512;

/// A map from Tiled or LDtk. It appears when its file has loaded, with its colliders, and with a
/// child entity for each object. Until then, what reads it gives `None`.
///
/// A layer is given by its name, or as `Level/Layer`. Points are relative to the entity.
///
/// ```
#[doc = in_a_scene!()]
/// fn enter(&mut self, cx: &mut Cx) {
///     let hall = TileMap::new(cx.assets.map("crypt/hall.tmx"));
///     cx.world.spawn((hall.solid("Walls").y_sort("Things"),));
/// }
///
/// fn update(&mut self, cx: &mut Cx) {
///     if cx.world.iter::<&TileMap>().any(|(_, map)| map.is_solid_at(vec2(8.0, 8.0))) {
///         self.message = "A wall".into();
///     }
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "A wall");
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TileMap {
    file: MapFile,
    rules: Arc<Rules>,
    /// By `Level/Layer`.
    changes: RedBlackTreeMapSync<String, ChangedCells>,
    /// By the name of a layer or a group.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    materials: Vec<(String, Material)>,
    pub(crate) has_spawned_objects: bool,
    #[serde(skip)]
    shown: Option<Arc<ShownLayers>>,
    /// Lets physics find what has changed since its own copy of the map.
    #[serde(skip)]
    last_edit: Arc<Edit>,
}

/// Compares what a save holds.
impl PartialEq for TileMap {
    fn eq(&self, other: &Self) -> bool {
        let Self { file, rules, changes, materials, has_spawned_objects, shown: _, last_edit: _ } =
            self;
        (file, rules, changes) == (&other.file, &other.rules, &other.changes)
            && (materials, has_spawned_objects) == (&other.materials, &other.has_spawned_objects)
    }
}

#[derive(Debug, Default)]
struct Edit {
    /// The centre of the cell.
    at: Vec2,
    count: u32,
    before: Option<Arc<Edit>>,
}

/// Emitted on the entity of a [`TileMap`] when it can be read, and its objects have been spawned.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on_entity(|_, cx, map, _: &MapOpened| {
///         cx.camera.set_bounds(cx.world.get::<TileMap>(map).unwrap().bounds());
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((TileMap::new(cx.assets.map("crypt/hall.tmx")),));
/// }
/// # }
/// # let center = block_on(game.with(|_: &mut Level, cx| cx.camera.position()));
/// # assert_eq!(center.unwrap(), vec2(192.0, 112.0));
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MapOpened;

/// Setting it up. Of the rules that select a tile or an object, the last counts.
impl TileMap {
    /// Shows all the levels of the file, each in its place. For LDtk, those of the first world at
    /// depth 0.
    pub fn new(file: MapFile) -> Self {
        let rules = Rules {
            level: None,
            roles: Vec::new(),
            y_sorted: Vec::new(),
            depths: Vec::new(),
            shadowless: Vec::new(),
            has_parallax: true,
            friction: 0.5,
            layers: 1,
        };
        Self {
            file,
            rules: Arc::new(rules),
            changes: Default::default(),
            materials: Vec::new(),
            has_spawned_objects: false,
            shown: None,
            last_edit: Arc::default(),
        }
    }

    /// Shows only this level, or this world of an LDtk project. It keeps its place in the world.
    pub fn level(self, name: &str) -> Self {
        self.with_rules(|rules| rules.level = Some(name.into()))
    }

    /// These stop bodies, with their own shapes or else as whole cells.
    pub fn solid(self, these: impl Into<Selector>) -> Self {
        self.with_role(these, Role::Solid)
    }

    /// These stop only what comes down onto their tops.
    pub fn one_way(self, these: impl Into<Selector>) -> Self {
        self.with_role(these, Role::OneWay)
    }

    /// These cells are solid up to a line, whose ends are from 0 at the bottom to 1 at the top.
    pub fn slope(self, these: impl Into<Selector>, left: f32, right: f32) -> Self {
        self.with_role(these, Role::Slope(left, right))
    }

    /// These objects report contacts and stop nothing. Tiles that it selects do neither.
    pub fn sensor(self, these: impl Into<Selector>) -> Self {
        self.with_role(these, Role::Sensor)
    }

    /// These do not collide.
    pub fn passable(self, these: impl Into<Selector>) -> Self {
        self.with_role(these, Role::Passable)
    }

    /// Sorts this layer's tiles or objects among the entities that have a [`YSort`](crate::api::YSort).
    pub fn y_sort(self, layer: &str) -> Self {
        self.with_rules(|rules| rules.y_sorted.push(layer.into()))
    }

    /// Draws this layer at this z, relative to the entity's.
    pub fn z(self, layer: &str, z: f32) -> Self {
        self.with_rules(|rules| rules.depths.push((layer.into(), z)))
    }

    /// Draws this layer's tiles or image with a material.
    pub fn material(mut self, layer: &str, material: Material) -> Self {
        self.materials.retain(|it| it.0 != layer);
        self.materials.push((layer.into(), material));
        self
    }

    /// This layer's solid tiles let light pass, as water or a pit does.
    pub fn no_shadow(self, layer: &str) -> Self {
        self.with_rules(|rules| rules.shadowless.push(layer.into()))
    }

    /// With false, every layer moves with the world.
    pub fn parallax(self, is_on: bool) -> Self {
        self.with_rules(|rules| rules.has_parallax = is_on)
    }

    /// Sets the friction of its colliders, as `Collider::friction` does.
    pub fn friction(self, friction: f32) -> Self {
        self.with_rules(|rules| rules.friction = friction)
    }

    /// Sets the collision layers of its colliders, as `Collider::layers` does.
    pub fn layers(self, bits: u32) -> Self {
        self.with_rules(|rules| rules.layers = bits)
    }

    fn with_role(self, these: impl Into<Selector>, role: Role) -> Self {
        self.with_rules(|rules| rules.roles.push((these.into(), role)))
    }

    fn with_rules(mut self, change: impl FnOnce(&mut Rules)) -> Self {
        change(Arc::make_mut(&mut self.rules));
        match self.shown.take() {
            Some(shown) => self.link(shown.data.clone()),
            None => self.last_edit = Arc::default(),
        }
        self
    }
}

/// Reading and changing it.
impl TileMap {
    /// A cell's value: Tiled's global tile id, an IntGrid's value, or one more than LDtk's tile id.
    /// It is 0 if the cell is empty, and None outside the layer.
    pub fn get(&self, layer: &str, cell: (i32, i32)) -> Option<u32> {
        Some(self.view(layer)?.value(cell.into())? & ID_BITS)
    }

    /// Changes a cell, and returns what was there. Outside the layer it does nothing. Both values
    /// may have Tiled's bits for flips, so the old one can be put back.
    pub fn set(&mut self, layer: &str, cell: (i32, i32), value: u32) -> Option<u32> {
        let (view, at) = (self.view(layer)?, self.cell_center(layer, cell)?);
        let (old, path) = (view.value(cell.into())?, view.shown.path.clone());
        let is_as_in_file = value == view.layer.cells()?.cells.get(cell.into());
        let mut cells = self.changes.get(&path).cloned().unwrap_or_default();
        if is_as_in_file {
            _ = cells.remove_mut(&cell)
        } else {
            cells.insert_mut(cell, value)
        }
        if cells.is_empty() {
            _ = self.changes.remove_mut(&path)
        } else {
            self.changes.insert_mut(path, cells)
        }
        let count = (self.last_edit.count + 1) % MOST_LISTED_EDITS;
        self.last_edit =
            Arc::new(Edit { at, count, before: (count > 0).then(|| self.last_edit.clone()) });
        Some(old)
    }

    /// Whether the cell holds a tile that a [`Selector`] of this name would select.
    pub fn is(&self, layer: &str, cell: (i32, i32), name: &str) -> bool {
        self.view(layer).is_some_and(|view| {
            let value = view.value(cell.into()).filter(|&it| it != 0);
            value.is_some()
                && Selectable { layer: view.layer, value, object: None }.has_name(|it| it == name)
        })
    }

    /// The properties of the cell's tile, as a JSON object.
    pub fn properties(&self, layer: &str, cell: (i32, i32)) -> Option<&Json> {
        Some(&self.view(layer)?.layer.tiles.get(&self.get(layer, cell)?)?.properties)
    }

    /// Whether the cell at this point is solid or a slope, in any layer.
    pub fn is_solid_at(&self, point: Vec2) -> bool {
        self.layer_views().any(|view| {
            let cell = view.layer.cells().map(|it| it.grid.cell_at(point - view.layer.offset));
            let role = cell.and_then(|cell| view.value(cell)).map(|value| view.role_of_tile(value));
            matches!(role, Some(Role::Solid | Role::Slope(..)))
        })
    }

    /// The layer's cell at a point. It may be outside the layer.
    pub fn cell_at(&self, layer: &str, point: Vec2) -> Option<(i32, i32)> {
        let layer = self.view(layer)?.layer;
        Some(layer.cells()?.grid.cell_at(point - layer.offset).into())
    }

    /// The centre of one of the layer's cells.
    pub fn cell_center(&self, layer: &str, cell: (i32, i32)) -> Option<Vec2> {
        let layer = self.view(layer)?.layer;
        Some(layer.offset + layer.cells()?.grid.center(IVec2::from(cell)))
    }

    /// The material that was given for this layer, for changing its values.
    pub fn material_mut(&mut self, layer: &str) -> Option<&mut Material> {
        self.materials.iter_mut().find(|it| it.0 == layer).map(|it| &mut it.1)
    }

    /// What the levels that it shows cover.
    pub fn bounds(&self) -> Option<Rect> {
        Some(self.shown.as_ref()?.bounds)
    }

    /// Every level of the file, shown or not.
    pub fn levels(&self) -> impl Iterator<Item = &MapLevel> {
        self.shown.iter().flat_map(|shown| &shown.data.levels).map(|level| &level.info)
    }
}

/// For the rest of the engine.
impl TileMap {
    pub(crate) fn file(&self) -> &MapFile {
        &self.file
    }

    pub(crate) fn link(&mut self, data: Arc<MapData>) {
        (self.shown, self.last_edit) =
            (Some(Arc::new(ShownLayers::new(data, &self.rules))), Arc::default());
    }

    pub(crate) fn data(&self) -> Option<&Arc<MapData>> {
        Some(&self.shown.as_ref()?.data)
    }

    /// What keeps it from showing as it was asked to, worded to follow the entity's name.
    pub(crate) fn problem(&self) -> Option<String> {
        let is_share = |it: f32| (0.0..=1.0).contains(&it);
        let is_bad = |it: &(Selector, Role)| matches!(it.1, Role::Slope(left, right) if !(is_share(left) && is_share(right)));
        if self.rules.roles.iter().any(is_bad) || !(0.0..=1e6).contains(&self.rules.friction) {
            return Some("has a map with a bad slope or friction. Give heights from 0 to 1, and a friction of 0 or more.".into());
        }
        let level = self
            .rules
            .level
            .as_ref()
            .filter(|_| self.shown.as_ref().is_some_and(|it| it.levels.is_empty()))?;
        let (path, names) = (self.file.path(), Vec::from_iter(self.levels().map(|it| &it.name)));
        Some(format!(
            "shows the level \"{level}\", which \"{path}\" does not have. Give one of {names:?}."
        ))
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let (path, Some(data)) = (self.file.path(), self.data()) else { return Vec::new() };
        let unknown = self.rules.unknown_names(data, self.materials.iter().map(|it| &it.0)).map(|name| {
            format!("nothing in \"{path}\" is called \"{name}\", so the rule for that does nothing. Check its spelling.")
        });
        data.warnings.iter().map(|it| format!("in \"{path}\", {it}.")).chain(unknown).collect()
    }

    pub(crate) fn take_spelling_warning(&self) -> Option<String> {
        let ((wanted, name), path) = (self.shown.as_ref()?.take_misspelling()?, self.file.path());
        Some(format!(
            "\"{path}\" has no layer \"{wanted}\", but has \"{name}\". Check its spelling."
        ))
    }

    pub(crate) fn has_parallax(&self) -> bool {
        self.rules.has_parallax
    }

    pub(crate) fn has_materials(&self) -> bool {
        !self.materials.is_empty()
    }

    pub(crate) fn material_of(&self, layer: &Layer) -> Option<&Material> {
        self.materials.iter().rfind(|it| layer.is_called(&it.0)).map(|it| &it.1)
    }

    /// The friction and the collision layers.
    pub(crate) fn collider_settings(&self) -> (f32, u32) {
        (self.rules.friction, self.rules.layers)
    }

    /// From back to front in each level.
    pub(crate) fn layer_views(&self) -> impl Iterator<Item = LayerView<'_>> {
        self.shown.iter().flat_map(|shown| {
            shown.layers.iter().map(|it| shown.view(it, &self.rules, self.changes.get(&it.path)))
        })
    }

    pub(super) fn view(&self, layer: &str) -> Option<LayerView<'_>> {
        let shown = self.shown.as_ref()?;
        shown.find(layer).map(|it| shown.view(it, &self.rules, self.changes.get(&it.path)))
    }

    /// The centres of the cells that were set since `old` was copied from it. None if more may differ.
    pub(crate) fn edits_since(&self, old: &Self) -> Option<Vec<Vec2>> {
        let (mut edit, mut centers) = (&self.last_edit, Vec::new());
        while !Arc::ptr_eq(edit, &old.last_edit) {
            centers.push(edit.at);
            edit = edit.before.as_ref()?;
        }
        Some(centers)
    }
}
