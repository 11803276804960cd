//! The component and event types that a load can read.

use std::{any::TypeId, collections::BTreeMap};

use greenroom_protocol::{
    AnyEvent, Data,
    value::{self, Json, Reader, ValueError},
};
use hecs::{ColumnBatchType, EntityBuilder};

use super::ComponentTypes;

/// The component and event types that a scene's `wire` has named. Their saved names are worked out
/// only for a save or a load.
#[derive(Default)]
#[expect(unnameable_types, reason = "only a sealed trait mentions it")]
pub struct RegisteredTypes(BTreeMap<TypeId, fn() -> DataType>);

/// How to read one registered type from a save.
pub(crate) struct DataType {
    type_id: TypeId,
    name: String,
    rust_name: &'static str,
    read_event: fn(&Json) -> Result<AnyEvent, ValueError>,
    pub(crate) read_component: fn(&mut Reader<'_>, &mut EntityBuilder) -> Result<(), ValueError>,
    /// Adds the type to a table's layout, and to the types that a world can write.
    pub(crate) declare: fn(&mut ColumnBatchType, &mut ComponentTypes),
}

/// The registered types and the built-in ones, by their names in a save.
pub(crate) struct TypesByName(BTreeMap<String, DataType>);

impl RegisteredTypes {
    /// It is never inlined, for the same reason as [`ComponentTypes::add`].
    #[inline(never)]
    pub(crate) fn add<T: Data>(&mut self) {
        self.insert(TypeId::of::<T>(), || DataType {
            type_id: TypeId::of::<T>(),
            name: value::name_of::<T>(),
            rust_name: std::any::type_name::<T>(),
            read_event: |json| value::from_json::<T>(json).map(AnyEvent::new),
            read_component: |reader, entity| {
                entity.add(reader.read::<T>()?);
                Ok(())
            },
            declare: |layout, types| {
                layout.add::<T>();
                types.add::<T>();
            },
        });
    }

    fn insert(&mut self, type_id: TypeId, describe: fn() -> DataType) {
        self.0.insert(type_id, describe);
    }

    pub(crate) fn contains(&self, type_id: TypeId) -> bool {
        self.0.contains_key(&type_id)
    }

    /// Indexes these types, and those that `built_in` adds, by their saved names. It fails if two
    /// types have the same name. The error continues a sentence that starts with the scene's name.
    pub(crate) fn by_name(&self, built_in: fn(&mut Self)) -> Result<TypesByName, String> {
        let mut all = Self(self.0.clone());
        built_in(&mut all);
        let mut by_name = BTreeMap::new();
        for data_type in all.0.values().map(|describe| describe()) {
            let (name, second) = (data_type.name.clone(), data_type.rust_name);
            if let Some(DataType { rust_name: first, .. }) = by_name.insert(name.clone(), data_type)
            {
                let (first, second) = (first.min(second), first.max(second));
                return Err(format!(
                    "uses `{first}` and `{second}`, which a save would both call \"{name}\".\n\
                     Give one of them `#[serde(rename = \"..\")]`."
                ));
            }
        }
        Ok(TypesByName(by_name))
    }
}

impl TypesByName {
    pub(crate) fn contains(&self, type_id: TypeId) -> bool {
        self.0.values().any(|data_type| data_type.type_id == type_id)
    }

    pub(crate) fn get(&self, name: &str) -> Result<&DataType, ValueError> {
        self.0.get(name).ok_or_else(|| ValueError::unknown_type(name))
    }

    /// Reads what [`AnyEvent::write`] wrote.
    pub(crate) fn read_event(&self, json: &Json) -> Result<AnyEvent, ValueError> {
        let data_type = self.get(&value::field::<String>(json, "type")?)?;
        (data_type.read_event)(&json["value"]).map_err(|error| error.inside("value"))
    }
}
