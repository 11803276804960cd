//! Turns Tiled's objects into greenroom's.

use glam::{Mat2, Vec2, vec2};
use greenroom_protocol::{
    Color,
    map::{self, Grid, ID_BITS, ObjectShape, ObjectText, Projection, Tiles},
    value::Json,
};

use super::{
    model::{Object, Point, Text},
    properties::merge,
};
use crate::assets::import::color;

/// Fills in what an object leaves to its template, but for its properties.
pub(super) fn apply_template(own: Object, template: &Object) -> Object {
    let has_shape =
        own.point || own.ellipse || own.capsule || own.polygon.is_some() || own.polyline.is_some();
    let shaped = if has_shape { &own } else { template }.clone();
    Object {
        name: own.name.or(template.name.clone()),
        class: own.class.filter(|it| !it.is_empty()).or(template.class.clone()),
        width: own.width.or(template.width),
        height: own.height.or(template.height),
        rotation: own.rotation.or(template.rotation),
        opacity: own.opacity.or(template.opacity),
        visible: own.visible.or(template.visible),
        gid: own.gid.or(template.gid),
        text: own.text.or(template.text.clone()),
        id: own.id,
        x: own.x,
        y: own.y,
        ..shaped
    }
}

/// `own_properties` are put over those of its tile.
pub(super) fn convert(
    object: Object,
    own_properties: &Json,
    grid: &Grid,
    tiles: &Tiles,
) -> map::Object {
    let tile = object.gid.and_then(|gid| tiles.get(&(gid & ID_BITS)));
    let mut size = vec2(object.width.unwrap_or(0.0), object.height.unwrap_or(0.0));
    // An isometric map measures objects along its two slanted axes, in units of a tile's height.
    let (slant, origin) = match grid.projection {
        Projection::Isometric(top) => {
            let ratio = grid.cell_size.x / grid.cell_size.y / 2.0;
            (Some(Mat2::from_cols(vec2(ratio, 0.5), vec2(-ratio, 0.5))), vec2(top, 0.0))
        }
        _ => (None, Vec2::ZERO),
    };
    let project = |point: Vec2| slant.map_or(point, |it| it * point);
    let (mut shape, mut center) = shape(&object, size);
    if let Some(tile) = tile {
        size = Vec2::select(size.cmpeq(Vec2::ZERO), tile.size().unwrap_or_default(), size);
        let anchor =
            tile.object_anchor.unwrap_or(vec2(if slant.is_some() { 0.5 } else { 0.0 }, 1.0));
        (shape, center) = (ObjectShape::Rect, (0.5 - anchor) * size);
    } else if slant.is_some() && object.text.is_none() {
        let projected = |points: &[Vec2]| points.iter().map(|&it| project(it)).collect();
        center = project(center);
        shape = match &shape {
            ObjectShape::Polyline(points) => ObjectShape::Polyline(projected(points)),
            other => map::polygons(other, size)
                .pop()
                .map_or(ObjectShape::Point, |it| ObjectShape::Polygon(projected(&it))),
        };
    }
    let rotation = object.rotation.unwrap_or(0.0).to_radians();
    let mut properties = Json::Object(Default::default());
    tile.map(|it| &it.properties)
        .into_iter()
        .chain([own_properties])
        .for_each(|it| merge(&mut properties, it));
    let class = object.class.filter(|it| !it.is_empty()).or_else(|| tile?.classes.first().cloned());
    map::Object {
        id: object.id.to_string(),
        name: object.name.unwrap_or_default(),
        class: class.unwrap_or_default(),
        tags: Vec::new(),
        position: origin
            + project(vec2(object.x, object.y))
            + Vec2::from_angle(rotation).rotate(center),
        rotation,
        size,
        shape,
        is_hidden: object.visible == Some(false),
        opacity: object.opacity.unwrap_or(1.0),
        tile: object.gid.filter(|_| tile.is_some()),
        text: object.text.map(text),
        properties,
    }
}

/// The polygons of one of a tile's collision shapes, from the tile's corner.
pub(super) fn tile_polygons(object: &Object) -> Vec<Vec<Vec2>> {
    let size = vec2(object.width.unwrap_or(0.0), object.height.unwrap_or(0.0));
    let ((shape, center), turn) =
        (shape(object, size), Vec2::from_angle(object.rotation.unwrap_or(0.0).to_radians()));
    let mut polygons = map::polygons(&shape, size);
    polygons
        .iter_mut()
        .flatten()
        .for_each(|it| *it = vec2(object.x, object.y) + turn.rotate(center + *it));
    polygons
}

/// Its shape, and where the origin of that is from the object's position.
fn shape(object: &Object, size: Vec2) -> (ObjectShape, Vec2) {
    let points = |points: &[Point]| points.iter().map(|it| vec2(it.x, it.y)).collect();
    match (&object.polygon, &object.polyline) {
        (Some(polygon), _) => (ObjectShape::Polygon(points(polygon)), Vec2::ZERO),
        (_, Some(line)) => (ObjectShape::Polyline(points(line)), Vec2::ZERO),
        _ if object.point || size == Vec2::ZERO => (ObjectShape::Point, Vec2::ZERO),
        _ if object.ellipse => (ObjectShape::Ellipse, size / 2.0),
        _ if object.capsule => (ObjectShape::Capsule, size / 2.0),
        _ => (ObjectShape::Rect, size / 2.0),
    }
}

fn text(text: Text) -> ObjectText {
    let share = |word: &str| match word {
        "center" => 0.5,
        "right" | "bottom" => 1.0,
        _ => 0.0,
    };
    ObjectText {
        size: text.pixelsize.unwrap_or(16.0),
        color: color(&text.color).unwrap_or(Color::BLACK),
        is_bold: text.bold,
        wraps: text.wrap,
        alignment: vec2(share(&text.halign), share(&text.valign)),
        text: text.text,
    }
}
