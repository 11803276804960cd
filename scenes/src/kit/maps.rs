//! Opens maps when their files have loaded, and spawns their objects.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use greenroom_protocol::{
    Data, FaultKind, fault,
    map::{self, ID_BITS, Object, ObjectShape, ObjectText, REFERENCE_KEY},
    value::Json,
};
use hecs::Entity;

use crate::map::spelling::near_miss;
use crate::{
    assets::Handle,
    cx::Cx,
    looks::{Align, Pivot, Text, YSort},
    map::{LayerView, Look, MapObject, MapOpened, Role, TileMap},
    physics::Collider,
    world::{Name, Transform, World},
};

/// Gives an entity the component that these properties make, or says what does not fit.
pub(crate) type ComponentReader = fn(&mut World, Entity, &Json) -> Result<(), String>;

pub(crate) fn read_component<T: Data>(
    world: &mut World,
    entity: Entity,
    properties: &Json,
) -> Result<(), String> {
    // A type with no fields, such as `struct Coin;`, is read from nothing.
    let read = serde_path_to_error::deserialize(properties)
        .or_else(|error| T::deserialize(&Json::Null).map_err(|_| error));
    let component =
        read.map_err(|error| format!("is not a `{}`: {error}", std::any::type_name::<T>()))?;
    world.insert(entity, component);
    Ok(())
}

/// Lets maps and objects find their files, which a save does not hold. Unless `opens_new` is set, it
/// leaves out the maps that have never been open, so that a load changes no state. Returns the maps
/// whose objects are due.
pub(crate) fn link_maps(cx: &mut Cx, opens_new: bool) -> Vec<Entity> {
    let misspelt = cx.world.iter::<&TileMap>().filter_map(|(_, map)| map.take_spelling_warning());
    misspelt.for_each(|warning| cx.outbox.warn(warning));
    let mut opened = Vec::new();
    let maps = cx
        .world
        .iter::<&TileMap>()
        .filter(|(_, it)| it.data().is_none() && (opens_new || it.has_spawned_objects));
    for (entity, file) in Vec::from_iter(maps.map(|(entity, it)| (entity, it.file().clone()))) {
        // The handle may be another scene's, and a transition waits for what this one has asked for.
        cx.assets.map(file.path());
        if let Some((data, map)) =
            cx.assets.map_data(&file).zip(cx.world.get_mut::<TileMap>(entity))
        {
            map.link(data);
            opened
                .extend((!std::mem::replace(&mut map.has_spawned_objects, true)).then_some(entity));
        }
    }
    let objects = cx
        .world
        .iter::<&MapObject>()
        .filter_map(|(entity, it)| Some((entity, cx.assets.map_data(it.unlinked_file()?)?)));
    for (entity, data) in Vec::from_iter(objects) {
        cx.world.get_mut::<MapObject>(entity).into_iter().for_each(|it| it.link(data.clone()));
    }
    opened.sort_unstable_by_key(|&entity| cx.world.spawn_order(entity));
    opened
}

/// Gives the open maps of this file, and their objects, its new version. The objects themselves are
/// the game's state by now, and stay as they are.
pub(crate) fn relink_maps(cx: &mut Cx, path: &str) {
    let maps = cx.world.iter::<&TileMap>().filter(|(_, it)| it.data().is_some());
    let objects = cx.world.iter::<&MapObject>().filter_map(|(id, it)| Some((id, it.file()?)));
    let users =
        maps.map(|(id, it)| (id, it.file())).chain(objects).filter(|it| it.1.path() == path);
    let users = users.filter_map(|(entity, file)| Some((entity, cx.assets.map_data(file)?)));
    for (entity, data) in Vec::from_iter(users) {
        if let Some(object) = cx.world.get_mut::<MapObject>(entity) {
            object.link(data);
        } else if let Some(map) = cx.world.get_mut::<TileMap>(entity) {
            map.link(data);
            let (problem, warnings) = (map.problem(), map.warnings());
            problem.inspect(|problem| cx.world.report(entity, problem));
            warnings.into_iter().for_each(|warning| cx.outbox.warn(warning));
        }
    }
}

/// `readers` has the game's components, each with the class that it is for.
pub(crate) fn spawn_objects(cx: &mut Cx, parent: Entity, readers: &[(String, ComponentReader)]) {
    let Some(map) = cx.world.get::<TileMap>(parent).cloned() else { return };
    map.problem().inspect(|problem| cx.world.report(parent, problem));
    map.warnings().into_iter().for_each(|warning| cx.outbox.warn(warning));
    let (views, mut spawned) = (Vec::from_iter(map.layer_views()), Vec::new());
    for view in &views {
        for object in view.layer.objects() {
            spawned.push((
                &*view.level.info.name,
                object,
                spawn_object(&mut cx.world, (parent, &map), view, object),
            ));
        }
    }
    let classes = BTreeSet::from_iter(spawned.iter().map(|(_, object, _)| &*object.class));
    for (wired, _) in readers.iter().filter(|(class, _)| !classes.contains(&**class)) {
        let unwired =
            classes.iter().copied().filter(|class| readers.iter().all(|it| it.0 != *class));
        if let Some(class) = near_miss(wired, unwired) {
            let path = map.file().path();
            cx.outbox.warn(format!(
                "no object in \"{path}\" has the class \"{wired}\" of `wire.object`, but some have \"{class}\". Check its spelling."
            ));
        }
    }
    let entities = BTreeMap::from_iter(
        spawned.iter().map(|&(level, object, entity)| ((level, &*object.id), entity)),
    );
    for (level, object, entity) in spawned {
        for (class, read) in readers.iter().filter(|(class, _)| *class == object.class) {
            let mut properties = object.properties.clone();
            add_entities(&mut properties, &entities);
            if let Err(why) = read(&mut cx.world, entity, &properties) {
                let (path, Object { id, name, .. }) = (map.file().path(), object);
                let named = if name.is_empty() { String::new() } else { format!(" (\"{name}\")") };
                let message = format!(
                    "in \"{path}\", the {class} with id {id}{named} in level \"{level}\" {why}. Fix the object or the type."
                );
                cx.outbox.fault(fault::new(FaultKind::Asset, message, None));
            }
        }
    }
    cx.events.emit_on(parent, MapOpened);
}

fn spawn_object(
    world: &mut World,
    (parent, map): (Entity, &TileMap),
    view: &LayerView<'_>,
    object: &Object,
) -> Entity {
    let (layer, shows) = (view.layer, view.layer.is_visible && !object.is_hidden);
    let look = object.tile.filter(|_| shows).map(|value| Look {
        file: map.file().clone(),
        value,
        opacity: object.opacity,
        has_parallax: map.has_parallax(),
        link: None,
    });
    let mut about = MapObject {
        id: object.id.clone(),
        class: object.class.clone(),
        level: view.level.info.name.clone(),
        layer: layer.name.clone(),
        size: object.size,
        shape: object.shape.clone(),
        properties: object.properties.clone(),
        look,
    };
    map.data().into_iter().for_each(|data| about.link(data.clone()));
    let entity = world.spawn((
        Transform::from(layer.offset + object.position).rotated(object.rotation).z(view.z),
        about,
    ));
    world.set_parent(entity, parent);
    if !object.name.is_empty() {
        world.insert(entity, Name::new(&object.name));
    }
    if view.is_y_sorted {
        world.insert(entity, YSort(object.size.y / 2.0));
    }
    let (scale, (friction, layers)) =
        (world.world_transform(parent).unwrap_or_default().scale, map.collider_settings());
    if let Some(collider) = collider(view, object, scale) {
        world.insert(entity, collider.friction(friction).layers(layers));
    }
    if let Some(text) = object.text.as_ref().filter(|_| shows) {
        let at = Transform::from((text.alignment - 0.5) * object.size);
        let label = world.spawn((at, label(text, object, layer.color.a), Pivot(text.alignment)));
        world.set_parent(label, entity);
    }
    entity
}

fn collider(view: &LayerView<'_>, object: &Object, scale: Vec2) -> Option<Collider> {
    let role = Some(view.role_of_object(object)).filter(|&it| it != Role::Passable)?;
    let tile =
        object.tile.and_then(|value| Some((value, view.layer.tiles.get(&(value & ID_BITS))?)));
    let (size, scaled) = (object.size * scale.abs(), |points: &[Vec2]| {
        Collider::polygon(points.iter().map(|&it| it * scale))
    });
    let shaped = match (tile.filter(|(_, tile)| !tile.shapes.is_empty()), &object.shape) {
        (Some((value, tile)), _) => {
            let shapes = tile.placed_shapes(tile.in_box(value, object.size, false), object.size);
            Collider::compound(shapes.iter().map(|it| scaled(it)))
        }
        (None, shape) => match (shape, map::polygons(shape, object.size)) {
            (_, polygons) if polygons.is_empty() => return None,
            (ObjectShape::Rect, _) => Collider::rect(size.x, size.y),
            (ObjectShape::Capsule, _) => Collider::capsule(size.x, size.y),
            (ObjectShape::Ellipse, _) if size.x == size.y => Collider::circle(size.x / 2.0),
            (_, polygons) => Collider::compound(polygons.iter().map(|it| scaled(it))),
        },
    };
    Some(match role {
        Role::OneWay => shaped.one_way(),
        Role::Sensor => shaped.sensor(),
        _ => shaped,
    })
}

fn label(text: &ObjectText, object: &Object, opacity: f32) -> Text {
    let side = [Align::Left, Align::Center, Align::Right]
        [usize::from(text.alignment.x > 0.0) + usize::from(text.alignment.x > 0.5)];
    let color = text.color.alpha(text.color.a * object.opacity * opacity);
    let label = Text::new(&text.text).size(text.size).color(color).align(side);
    let label = if text.is_bold { label.bold() } else { label };
    if text.wraps { label.wrap(object.size.x) } else { label }
}

/// Puts the entity into each reference to an object that has been spawned.
fn add_entities(json: &mut Json, entities: &BTreeMap<(&str, &str), Entity>) {
    if json.get(REFERENCE_KEY).is_some() {
        let target = json["level"].as_str().zip(json["id"].as_str());
        let entity = target.and_then(|target| entities.get(&target)).map(|it| it.to_bits().get());
        json["entity"] = entity.into();
    }
    match json {
        Json::Array(items) => items.iter_mut().for_each(|it| add_entities(it, entities)),
        Json::Object(fields) => fields.values_mut().for_each(|it| add_entities(it, entities)),
        _ => {}
    }
}
