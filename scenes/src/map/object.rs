//! What the entities of a map's objects know of them.

use std::sync::Arc;

use glam::Vec2;
use greenroom_protocol::{
    map::{Layer, MapData, ObjectShape},
    value::Json,
};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::assets::MapFile;

/// On each entity that a map has spawned for a Tiled object or an LDtk entity.
///
/// If the object shows a tile, so does the entity, until it is given a `Sprite`.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<MapObject>().on(|level, cx, entity, _: &Added| {
///         let object = cx.world.get::<MapObject>(entity).unwrap();
///         if let ("Door", Some(room)) = (&*object.class, object.properties["to"].as_str()) {
///             level.message = format!("To the {room}");
///         }
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((TileMap::new(cx.assets.map("crypt/hall.tmx")),));
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "To the cistern");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MapObject {
    /// Tiled's number or LDtk's iid. It stays the same when the level is edited.
    pub id: String,
    /// Its class, or its kind of entity in LDtk. It may be empty.
    pub class: String,
    /// The name of its level.
    pub level: String,
    /// The name of its layer.
    pub layer: String,
    /// Its width and height. The entity is at the centre of that box.
    pub size: Vec2,
    /// Its outline.
    pub shape: ObjectShape,
    /// Its properties, as a JSON object.
    pub properties: Json,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) look: Option<Look>,
}

/// The tile that an object shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Look {
    pub(crate) file: MapFile,
    pub(crate) value: u32,
    pub(crate) opacity: f32,
    pub(crate) has_parallax: bool,
    #[serde(skip)]
    pub(crate) link: Option<Link>,
}

/// Compares what a save holds.
impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        let Self { file, value, opacity, has_parallax, link: _ } = self;
        (file, value, opacity, has_parallax)
            == (&other.file, &other.value, &other.opacity, &other.has_parallax)
    }
}

/// The loaded file, and the indices of the object's level and layer if it still has them.
type Link = (Arc<MapData>, Option<(usize, usize)>);

/// A property that names another object, as a field of a component for
/// [`Wire::object`](crate::api::Wire::object).
///
/// ```
#[doc = in_a_test!()]
/// #[derive(Serialize, Deserialize)]
/// struct Lever {
///     opens: ObjectRef,
/// }
/// # #[derive(Serialize, Deserialize)] struct Vault;
///
/// impl Scene for Vault {
///     const NAME: &str = "vault";
///
///     fn wire(wire: &mut Wire<Self>) {
///         wire.object::<Lever>("Lever");
///         wire.tagged::<Lever>().on(|_, cx, lever, _: &Collided| {
///             if let Some(gate) = cx.world.get::<Lever>(lever).and_then(|it| it.opens.entity) {
///                 cx.world.insert(gate, Hidden);
///             }
///         });
///     }
/// }
/// # let map = br#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
/// #   <objectgroup name="Things"><object id="1" name="gate"/><object id="2" type="Lever">
/// #   <properties><property name="opens" type="object" value="1"/></properties>
/// #   </object></objectgroup></map>"#;
/// # let mut game = Game::new("heist").embed("vault.tmx", map).headless(Vault).await?;
/// # let map = game.with(|_: &mut Vault, cx| TileMap::new(cx.assets.map("vault.tmx"))).await?;
/// # game.with(|_: &mut Vault, cx| cx.world.spawn((map,))).await?;
/// # game.step(2).await?;
/// # game.with(|_: &mut Vault, cx| {
/// #     let (_, lever) = cx.world.iter::<&Lever>().next().unwrap();
/// #     assert_eq!(lever.opens.entity.unwrap(), cx.world.find("gate").unwrap());
/// # }).await?;
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ObjectRef {
    /// The object's [id](MapObject::id).
    pub id: String,
    /// The name of its level.
    pub level: String,
    /// Its entity, if the same [`TileMap`](super::TileMap) shows that level.
    #[serde(default)]
    pub entity: Option<Entity>,
}

impl MapObject {
    /// The file that its tile is from, if it shows one.
    pub(crate) fn file(&self) -> Option<&MapFile> {
        Some(&self.look.as_ref()?.file)
    }

    /// The file that it needs, to find its tile in.
    pub(crate) fn unlinked_file(&self) -> Option<&MapFile> {
        self.look.as_ref().filter(|look| look.link.is_none()).map(|look| &look.file)
    }

    pub(crate) fn link(&mut self, data: Arc<MapData>) {
        let level = data.levels.iter().position(|it| it.info.name == self.level);
        // Its layer may have been renamed since a save. Any other has the same tiles.
        let layer = level.and_then(|level| {
            let layers = &data.levels[level].layers;
            let with_objects = || layers.iter().rposition(|it| !it.objects().is_empty());
            layers.iter().position(|it| it.name == self.layer).or_else(with_objects)
        });
        self.look.iter_mut().for_each(|look| look.link = Some((data.clone(), level.zip(layer))));
    }

    pub(crate) fn look(&self) -> Option<(&Layer, &Look)> {
        let look = self.look.as_ref()?;
        let (data, indices) = look.link.as_ref()?;
        indices.map(|(level, layer)| (&data.levels[level].layers[layer], look))
    }
}
