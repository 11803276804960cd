//! What a game says about a map: which level shows, what is solid, and how layers are ordered.

use greenroom_protocol::{
    map::{ID_BITS, Layer, MapData, Object},
    value::Json,
};
use serde::{Deserialize, Serialize};

/// These names need no rule, whatever their case.
const SOLID_NAMES: [&str; 5] = ["solid", "collision", "collisions", "wall", "walls"];
const ONE_WAY_NAMES: [&str; 3] = ["one_way", "one-way", "oneway"];

/// The tiles and objects that a rule of a [`TileMap`](super::TileMap) is for.
///
/// A `&str` is the name of a layer or a group, a class, an LDtk value, tag or entity, or a property
/// that is true. A `(&str, u32)` is one value of one layer.
///
/// ```
#[doc = in_a_hook!()]
/// let map = TileMap::new(cx.assets.map("crypt/hall.tmx"));
/// // A layer, one tile of that layer, and a class of objects.
/// cx.world.spawn((map.solid("Walls").passable(("Walls", 10)).sensor("Door"),));
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Selector {
    name: String,
    value: Option<u32>,
}

impl From<&str> for Selector {
    fn from(name: &str) -> Self {
        Self { name: name.into(), value: None }
    }
}

impl From<(&str, u32)> for Selector {
    fn from((layer, value): (&str, u32)) -> Self {
        Self { name: layer.into(), value: Some(value) }
    }
}

/// What a tile or an object is to physics.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Passable,
    Solid,
    OneWay,
    Sensor,
    /// Solid up to these shares of a cell's height, at its left and right sides.
    Slope(f32, f32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Rules {
    pub(super) level: Option<String>,
    /// The last that matches counts.
    pub(super) roles: Vec<(Selector, Role)>,
    pub(super) y_sorted: Vec<String>,
    pub(super) depths: Vec<(String, f32)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) shadowless: Vec<String>,
    pub(super) has_parallax: bool,
    pub(super) friction: f32,
    pub(super) layers: u32,
}

/// A tile of a layer, an object of a layer, or an object that shows a tile.
#[derive(Clone, Copy)]
pub(super) struct Selectable<'a> {
    pub(super) layer: &'a Layer,
    pub(super) value: Option<u32>,
    pub(super) object: Option<&'a Object>,
}

impl Selectable<'_> {
    /// Whether any name that it goes by passes the test.
    pub(super) fn has_name(self, test: impl Fn(&str) -> bool) -> bool {
        let tile = self.value.and_then(|value| self.layer.tiles.get(&(value & ID_BITS)));
        // An object's properties include those of its tile.
        let properties = self.object.map(|it| &it.properties).or(tile.map(|it| &it.properties));
        let flags = properties.and_then(Json::as_object).into_iter().flatten();
        let flags = flags.filter(|(_, value)| **value == true).map(|(name, _)| name);
        let classes = tile
            .into_iter()
            .flat_map(|it| &it.classes)
            .chain(self.object.into_iter().flat_map(|it| it.tags.iter().chain([&it.class])));
        [&self.layer.name]
            .into_iter()
            .chain(&self.layer.aliases)
            .chain(classes)
            .chain(flags)
            .any(|it| test(it))
    }

    fn matches(self, selector: &Selector) -> bool {
        match selector.value {
            None => self.has_name(|it| it == selector.name),
            wanted => {
                self.value.map(|it| it & ID_BITS) == wanted && self.layer.is_called(&selector.name)
            }
        }
    }
}

impl Rules {
    pub(super) fn role(&self, selectable: Selectable<'_>) -> Role {
        let is_among = |names: &[&str]| {
            selectable.has_name(|it| names.iter().any(|name| name.eq_ignore_ascii_case(it)))
        };
        let tile =
            selectable.value.and_then(|value| selectable.layer.tiles.get(&(value & ID_BITS)));
        match self.roles.iter().rfind(|(selector, _)| selectable.matches(selector)) {
            Some(&(_, role)) => role,
            None if is_among(&ONE_WAY_NAMES) => Role::OneWay,
            None if is_among(&SOLID_NAMES) || tile.is_some_and(|it| !it.shapes.is_empty()) => {
                Role::Solid
            }
            None => Role::Passable,
        }
    }

    /// The names in these rules, and among `other_layers`, that nothing in the file has.
    pub(super) fn unknown_names<'a>(
        &'a self,
        data: &'a MapData,
        other_layers: impl Iterator<Item = &'a String>,
    ) -> impl Iterator<Item = &'a str> {
        let layers = || data.levels.iter().flat_map(|level| &level.layers);
        let selectables = |layer: &'a Layer| {
            let tiles = layer.tiles.keys().map(|&value| (Some(value), None));
            let objects = layer.objects().iter().map(|object| (object.tile, Some(object)));
            [(None, None)]
                .into_iter()
                .chain(objects)
                .chain(tiles)
                .map(move |(value, object)| Selectable { layer, value, object })
        };
        let of_roles = self.roles.iter().map(|(selector, _)| &*selector.name);
        let of_roles = of_roles.filter(move |&name| {
            !layers().flat_map(selectables).any(|it| it.has_name(|it| it == name))
        });
        let of_layers =
            self.y_sorted.iter().chain(self.depths.iter().map(|it| &it.0)).chain(&self.shadowless);
        let of_layers = of_layers.chain(other_layers).map(|it| &**it);
        of_roles.chain(of_layers.filter(move |name| !layers().any(|it| it.is_called(name))))
    }
}
