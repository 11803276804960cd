//! Tiled's files, with the names of its JSON format. `xml` fills in the same types.

use std::fmt;

use greenroom_protocol::value::Json;
use serde::{
    Deserialize, Deserializer,
    de::{SeqAccess, Visitor},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct World {
    pub(super) maps: Vec<WorldMap>,
    pub(super) patterns: Vec<Json>,
}

#[derive(Deserialize)]
pub(super) struct WorldMap {
    #[serde(rename = "fileName")]
    pub(super) file_name: String,
    #[serde(default)]
    pub(super) x: f32,
    #[serde(default)]
    pub(super) y: f32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Map {
    pub(super) orientation: String,
    pub(super) renderorder: String,
    pub(super) width: i32,
    pub(super) height: i32,
    pub(super) tilewidth: f32,
    pub(super) tileheight: f32,
    pub(super) hexsidelength: f32,
    pub(super) staggeraxis: String,
    pub(super) staggerindex: String,
    pub(super) parallaxoriginx: f32,
    pub(super) parallaxoriginy: f32,
    pub(super) backgroundcolor: String,
    pub(super) infinite: bool,
    pub(super) tilesets: Vec<Tileset>,
    pub(super) layers: Vec<Layer>,
    pub(super) properties: Vec<Property>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) offsetx: f32,
    pub(super) offsety: f32,
    pub(super) opacity: Option<f32>,
    pub(super) visible: Option<bool>,
    pub(super) tintcolor: String,
    pub(super) parallaxx: Option<f32>,
    pub(super) parallaxy: Option<f32>,
    pub(super) mode: String,
    pub(super) width: i32,
    pub(super) height: i32,
    pub(super) data: Option<Data>,
    pub(super) chunks: Vec<Chunk>,
    pub(super) compression: String,
    pub(super) draworder: String,
    pub(super) objects: Vec<Object>,
    pub(super) image: String,
    pub(super) transparentcolor: String,
    pub(super) repeatx: bool,
    pub(super) repeaty: bool,
    pub(super) properties: Vec<Property>,
    pub(super) layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: i32,
    pub(super) height: i32,
    pub(super) data: Data,
}

pub(super) enum Data {
    Values(Vec<u32>),
    Base64(String),
}

/// A field that is None is taken from the object's template, if it has one.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub(super) id: u32,
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) template: Option<String>,
    pub(super) name: Option<String>,
    #[serde(rename = "type", alias = "class")]
    pub(super) class: Option<String>,
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) rotation: Option<f32>,
    pub(super) opacity: Option<f32>,
    pub(super) visible: Option<bool>,
    pub(super) gid: Option<u32>,
    pub(super) point: bool,
    pub(super) ellipse: bool,
    pub(super) capsule: bool,
    pub(super) polygon: Option<Vec<Point>>,
    pub(super) polyline: Option<Vec<Point>>,
    pub(super) text: Option<Text>,
    pub(super) properties: Vec<Property>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Point {
    pub(super) x: f32,
    pub(super) y: f32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Text {
    pub(super) text: String,
    pub(super) pixelsize: Option<f32>,
    pub(super) color: String,
    pub(super) bold: bool,
    pub(super) wrap: bool,
    pub(super) halign: String,
    pub(super) valign: String,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub(super) tileset: Option<Tileset>,
    pub(super) object: Object,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub(super) firstgid: u32,
    /// Set if the rest is in another file.
    pub(super) source: Option<String>,
    pub(super) tilewidth: f32,
    pub(super) tileheight: f32,
    pub(super) spacing: u16,
    pub(super) margin: u16,
    pub(super) tileoffset: Point,
    pub(super) image: String,
    pub(super) transparentcolor: String,
    pub(super) objectalignment: String,
    pub(super) tilerendersize: String,
    pub(super) fillmode: String,
    pub(super) tiles: Vec<Tile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub(super) id: u32,
    #[serde(rename = "type", alias = "class")]
    pub(super) class: String,
    pub(super) image: String,
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) animation: Vec<Frame>,
    pub(super) objectgroup: Option<Layer>,
    pub(super) properties: Vec<Property>,
}

#[derive(Deserialize)]
pub(super) struct Frame {
    pub(super) tileid: u32,
    pub(super) duration: u32,
}

/// The value of a list is an array of properties with no names. That of a class is a JSON object of
/// plain values, or from XML, an array of properties.
#[derive(Clone, Default, Deserialize, serde::Serialize)]
#[serde(default)]
pub(super) struct Property {
    pub(super) name: String,
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) value: Json,
}

/// An untagged enum would first copy millions of cells into a form eight times as large.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct DataVisitor;

        impl<'de> Visitor<'de> for DataVisitor {
            type Value = Data;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an array of tile ids, or Base64")
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Base64(text.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut ids: A) -> Result<Data, A::Error> {
                std::iter::from_fn(|| ids.next_element().transpose())
                    .collect::<Result<_, _>>()
                    .map(Data::Values)
            }
        }

        deserializer.deserialize_any(DataVisitor)
    }
}
