//! The `Data` bound on components and events, and an event whose type is erased.

use std::{
    any::{Any, TypeId},
    fmt,
    num::NonZero,
    sync::Arc,
};

use serde::{Serialize, de::DeserializeOwned};

use crate::value::{self, Json, Tape, ValueError};

/// What components and events are: serde data, so that everything can be hashed and saved.
///
/// `#[serde(skip)]` leaves a field out. A type's name in a save is its serde name, so
/// `#[serde(rename)]` keeps old saves working.
///
/// ```
#[doc = in_a_hook!()]
/// #[derive(Serialize, Deserialize)]
/// struct Ammo(u32);
///
/// fn equip(cx: &mut Cx, hero: Entity, item: impl Data) {
///     cx.world.insert(hero, item);
/// }
///
/// let hero = cx.world.spawn((Transform::default(),));
/// equip(cx, hero, Ammo(6));
/// assert!(cx.world.has::<Ammo>(hero));
/// # });
/// ```
#[diagnostic::on_unimplemented(
    note = "add `#[derive(Serialize, Deserialize)]` to `{Self}`, and name the type, not a reference to it"
)]
pub trait Data: Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Data for T {}

/// An event of any type. Clones share it.
#[derive(Clone)]
pub struct AnyEvent(Arc<dyn ErasedEvent>, Option<NonZero<u64>>);

trait ErasedEvent: Any + Send + Sync {
    fn name(&self) -> String;
    fn rust_name(&self) -> &'static str;
    fn needs_drop(&self) -> bool;
    fn write(&self, tape: &mut Tape) -> Result<(), ValueError>;
    fn read(&self, json: &Json) -> Result<Arc<dyn ErasedEvent>, ValueError>;
}

impl<T: Data> ErasedEvent for T {
    fn name(&self) -> String {
        value::name_of::<T>()
    }

    fn rust_name(&self) -> &'static str {
        std::any::type_name::<T>()
    }

    fn needs_drop(&self) -> bool {
        std::mem::needs_drop::<T>()
    }

    fn write(&self, tape: &mut Tape) -> Result<(), ValueError> {
        tape.write(self)
    }

    fn read(&self, json: &Json) -> Result<Arc<dyn ErasedEvent>, ValueError> {
        Ok(Arc::new(value::from_json::<T>(json)?))
    }
}

impl AnyEvent {
    /// Wraps an event.
    pub fn new<T: Data>(event: T) -> Self {
        Self(Arc::new(event), None)
    }

    /// Attaches the id that links the sending of a letter to its delivery in a trace. The id is
    /// neither saved nor hashed.
    pub fn with_trace_id(self, trace_id: Option<NonZero<u64>>) -> Self {
        Self(self.0, trace_id)
    }

    /// The letter's trace id. It has one only if a `tracing` subscriber was listening when it was
    /// sent.
    pub fn trace_id(&self) -> Option<NonZero<u64>> {
        self.1
    }

    /// The event.
    pub fn value(&self) -> &dyn Any {
        &*self.0
    }

    /// Another reference to the event, which lets the caller decide where its `Drop` runs. Returns
    /// `None` if dropping the event runs no code.
    pub fn share_if_it_needs_drop(&self) -> Option<Arc<dyn Any + Send + Sync>> {
        ErasedEvent::needs_drop(&*self.0).then(|| self.0.clone() as _)
    }

    /// The event's type.
    pub fn kind(&self) -> TypeId {
        self.value().type_id()
    }

    /// The name of the event's type in a save.
    pub fn name(&self) -> String {
        ErasedEvent::name(&*self.0)
    }

    /// The path of the event's type in the code.
    pub fn rust_name(&self) -> &'static str {
        ErasedEvent::rust_name(&*self.0)
    }

    /// The event's own fields.
    pub fn to_json(&self) -> Result<Json, ValueError> {
        let mut tape = Tape::default();
        ErasedEvent::write(&*self.0, &mut tape).map(|()| tape.to_json())
    }

    /// Another event of the same type, with these fields.
    pub fn with_json(&self, json: &Json) -> Result<Self, ValueError> {
        Ok(Self(ErasedEvent::read(&*self.0, json)?, None))
    }

    /// Writes `{"type", "value"}`.
    pub fn write(&self, tape: &mut Tape) -> Result<(), ValueError> {
        tape.record(|tape| {
            tape.field("type", &self.name())?;
            ErasedEvent::write(&*self.0, tape.key("value"))
        })
    }
}

impl fmt::Debug for AnyEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyEvent({})", self.name())
    }
}
