//! Reads Tiled's XML formats into the types of its JSON ones.

use greenroom_protocol::value::Json;

use super::{
    element::Element,
    model::{
        Chunk, Data, Frame, Layer, Map, Object, Point, Property, Template, Text, Tile, Tileset,
    },
};

type Read<T> = Result<T, String>;

pub(super) fn map(xml: &Element<'_>) -> Read<Map> {
    Ok(Map {
        orientation: xml.get("orientation")?,
        renderorder: xml.get("renderorder")?,
        width: xml.get("width")?,
        height: xml.get("height")?,
        tilewidth: xml.get("tilewidth")?,
        tileheight: xml.get("tileheight")?,
        hexsidelength: xml.get("hexsidelength")?,
        staggeraxis: xml.get("staggeraxis")?,
        staggerindex: xml.get("staggerindex")?,
        parallaxoriginx: xml.get("parallaxoriginx")?,
        parallaxoriginy: xml.get("parallaxoriginy")?,
        backgroundcolor: xml.get("backgroundcolor")?,
        infinite: xml.flag("infinite") == Some(true),
        tilesets: xml.all("tileset").map(tileset).collect::<Read<_>>()?,
        layers: layers(xml)?,
        properties: properties(xml),
    })
}

pub(super) fn template(xml: &Element<'_>) -> Read<Template> {
    let object = object(xml.child("object").ok_or("it has no <object>. Save it again")?)?;
    Ok(Template { tileset: xml.child("tileset").map(tileset).transpose()?, object })
}

pub(super) fn tileset(xml: &Element<'_>) -> Read<Tileset> {
    let (image, transparentcolor) = image(xml)?;
    let offset =
        xml.child("tileoffset").map(|it| Read::Ok(Point { x: it.get("x")?, y: it.get("y")? }));
    Ok(Tileset {
        firstgid: xml.get("firstgid")?,
        source: xml.optional("source")?,
        tilewidth: xml.get("tilewidth")?,
        tileheight: xml.get("tileheight")?,
        spacing: xml.get("spacing")?,
        margin: xml.get("margin")?,
        tileoffset: offset.transpose()?.unwrap_or_default(),
        image,
        transparentcolor,
        objectalignment: xml.get("objectalignment")?,
        tilerendersize: xml.get("tilerendersize")?,
        fillmode: xml.get("fillmode")?,
        tiles: xml.all("tile").map(tile).collect::<Read<_>>()?,
    })
}

fn tile(xml: &Element<'_>) -> Read<Tile> {
    let frames = xml.all("animation").flat_map(|it| it.all("frame"));
    let frames =
        frames.map(|it| Ok(Frame { tileid: it.get("tileid")?, duration: it.get("duration")? }));
    Ok(Tile {
        id: xml.get("id")?,
        class: class(xml).unwrap_or_default(),
        image: image(xml)?.0,
        x: xml.get("x")?,
        y: xml.get("y")?,
        width: xml.optional("width")?,
        height: xml.optional("height")?,
        animation: frames.collect::<Read<_>>()?,
        objectgroup: xml.child("objectgroup").map(layer).transpose()?,
        properties: properties(xml),
    })
}

/// The path of the element's image, and its transparent colour.
fn image(xml: &Element<'_>) -> Read<(String, String)> {
    match xml.child("image") {
        Some(image) if image.child("data").is_some() => {
            Err("it has an image inside it. Save that as a file".into())
        }
        Some(image) => Ok((image.get("source")?, image.get("trans")?)),
        None => Ok(Default::default()),
    }
}

/// Tiled 1.9 wrote `class`, and every other version writes `type`.
fn class(xml: &Element<'_>) -> Option<String> {
    xml.attribute("type").or(xml.attribute("class")).map(Into::into)
}

fn layers(xml: &Element<'_>) -> Read<Vec<Layer>> {
    let is_layer =
        |it: &&Element<'_>| !matches!(&*it.name, "properties" | "tileset" | "editorsettings");
    xml.children.iter().filter(is_layer).map(layer).collect()
}

fn layer(xml: &Element<'_>) -> Read<Layer> {
    let (image, transparentcolor) = image(xml)?;
    let cells = xml.child("data");
    let encoding = cells.and_then(|it| it.attribute("encoding"));
    let chunk = |it: &Element<'_>| {
        let (x, y, width, height) =
            (it.get("x")?, it.get("y")?, it.get("width")?, it.get("height")?);
        Ok(Chunk { x, y, width, height, data: data(&it.text, encoding)? })
    };
    Ok(Layer {
        kind: if xml.name == "layer" { "tilelayer".into() } else { xml.name.clone() },
        name: xml.get("name")?,
        class: xml.get("class")?,
        properties: properties(xml),
        offsetx: xml.get("offsetx")?,
        offsety: xml.get("offsety")?,
        opacity: xml.optional("opacity")?,
        visible: xml.flag("visible"),
        tintcolor: xml.get("tintcolor")?,
        parallaxx: xml.optional("parallaxx")?,
        parallaxy: xml.optional("parallaxy")?,
        mode: xml.get("mode")?,
        width: xml.get("width")?,
        height: xml.get("height")?,
        data: cells
            .filter(|it| it.children.is_empty())
            .map(|it| data(&it.text, encoding))
            .transpose()?,
        chunks: cells.iter().flat_map(|it| it.all("chunk")).map(chunk).collect::<Read<_>>()?,
        compression: cells.and_then(|it| it.attribute("compression")).unwrap_or_default().into(),
        draworder: xml.get("draworder")?,
        objects: xml.all("object").map(object).collect::<Read<_>>()?,
        image,
        transparentcolor,
        repeatx: xml.flag("repeatx") == Some(true),
        repeaty: xml.flag("repeaty") == Some(true),
        layers: if xml.name == "group" { layers(xml)? } else { Vec::new() },
    })
}

fn data(text: &str, encoding: Option<&str>) -> Read<Data> {
    let id = |text: &str| {
        text.parse().map_err(|_| format!("a layer has \"{text:.20}\" for a tile. Save it again"))
    };
    match encoding {
        Some("base64") => Ok(Data::Base64(text.into())),
        Some("csv") | None => {
            let ids = text.split(',').map(str::trim_ascii).filter(|it| !it.is_empty());
            ids.map(id).collect::<Read<_>>().map(Data::Values)
        }
        Some(other) => Err(format!(
            "its layers have the encoding \"{other}\", which is not supported. Save them as CSV"
        )),
    }
}

fn object(xml: &Element<'_>) -> Read<Object> {
    let points = |name| xml.child(name).map(points).transpose();
    let text = xml.child("text").map(|it| {
        Read::Ok(Text {
            text: it.text.replace("\r\n", "\n"),
            pixelsize: it.optional("pixelsize")?,
            color: it.get("color")?,
            bold: it.flag("bold") == Some(true),
            wrap: it.flag("wrap") == Some(true),
            halign: it.get("halign")?,
            valign: it.get("valign")?,
        })
    });
    Ok(Object {
        id: xml.get("id")?,
        x: xml.get("x")?,
        y: xml.get("y")?,
        template: xml.optional("template")?,
        name: xml.optional("name")?,
        class: class(xml),
        width: xml.optional("width")?,
        height: xml.optional("height")?,
        rotation: xml.optional("rotation")?,
        opacity: xml.optional("opacity")?,
        visible: xml.flag("visible"),
        gid: xml.optional("gid")?,
        point: xml.child("point").is_some(),
        ellipse: xml.child("ellipse").is_some(),
        capsule: xml.child("capsule").is_some(),
        polygon: points("polygon")?,
        polyline: points("polyline")?,
        text: text.transpose()?,
        properties: properties(xml),
    })
}

fn points(xml: &Element<'_>) -> Read<Vec<Point>> {
    let point = |text: &str| {
        let read = text
            .split_once(',')
            .and_then(|(x, y)| Some(Point { x: x.parse().ok()?, y: y.parse().ok()? }));
        read.ok_or_else(|| format!("a <{}> has \"{text:.20}\" for a point. Fix it there", xml.name))
    };
    xml.attribute("points").unwrap_or_default().split_whitespace().map(point).collect()
}

fn properties(xml: &Element<'_>) -> Vec<Property> {
    xml.all("properties").flat_map(|it| it.all("property")).map(property).collect()
}

/// A value that is not of its type stays text, so that the game's field for it is what complains.
fn property(xml: &Element<'_>) -> Property {
    let kind = xml.attribute("type").unwrap_or("string");
    let text = xml.attribute("value").map_or_else(|| xml.text.replace("\r\n", "\n"), Into::into);
    let value = match kind {
        "class" => serde_json::json!(properties(xml)),
        "list" => serde_json::json!(Vec::from_iter(xml.all("item").map(property))),
        "int" | "float" | "bool" | "object" => {
            serde_json::from_str(&text).unwrap_or(Json::String(text))
        }
        _ => Json::String(text),
    };
    Property { name: xml.attribute("name").unwrap_or_default().into(), kind: kind.into(), value }
}
