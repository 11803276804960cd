//! Any serde value comes back exactly from a save.

use std::{cmp::Ordering, collections::BTreeMap, ffi::CString};

use greenroom::{MemoryStorage, prelude::*};
use proptest::{collection, option, prelude::*, sample::select, strategy::ValueTree};
use serde::{Deserialize, Serialize};

use crate::support::{Outcome, game, seeded};

/// Declares types that can be compared, kept as keys and saved.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        $item
    )*};
}

/// Declares floats that are equal only if their bits are.
macro_rules! exact_floats {
    ($($name:ident $float:ty),*) => {$(
        #[derive(Clone, Debug, Serialize, Deserialize)]
        struct $name($float);

        impl Ord for $name {
            fn cmp(&self, other: &Self) -> Ordering {
                self.0.total_cmp(&other.0)
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }

        impl Eq for $name {}
    )*};
}

exact_floats!(Single f32, Double f64);

data! {
    enum Value {
        Nothing,
        Unit((), Marker),
        Bool(bool),
        Small(i8, u8, i16, u16, i32, u32),
        Large(i64, u64),
        Huge(i128, u128),
        Single(Single),
        Double(Double),
        Letter(char),
        Text(String),
        Bytes(CString),
        Options(Option<Option<Option<()>>>),
        Maybe(Option<Box<Value>>),
        List(Vec<Value>),
        Named(BTreeMap<String, Value>),
        Keyed(BTreeMap<Value, Value>),
        Grid(BTreeMap<(i8, bool), Value>),
        Sparse(BTreeMap<Option<char>, u8>),
        Repeats(#[serde(with = "as_map")] Vec<(String, u8)>),
        #[serde(rename = "$some")]
        Impostor { left: Box<Value>, right: Box<Value> },
        Untagged(Box<Untagged>),
        Tagged(Box<Tagged>),
        Flat(Box<Flat>),
    }

    struct Marker;

    #[serde(untagged)]
    enum Untagged {
        Whole(u64),
        Real(Double),
        Other { inner: Value },
    }

    #[serde(tag = "kind")]
    enum Tagged {
        Holds { inner: Option<Value> },
    }

    struct Flat {
        #[serde(flatten)]
        rest: BTreeMap<String, Value>,
    }
}

/// Serialises a list of pairs as a map, so that the map can have one key twice.
mod as_map {
    use serde::{Deserializer, Serializer, de};

    type Pairs = Vec<(String, u8)>;
    struct Collector;

    pub(super) fn serialize<S: Serializer>(pairs: &Pairs, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(pairs.iter().map(|(key, value)| (key, value)))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Pairs, D::Error> {
        from.deserialize_map(Collector)
    }

    impl<'de> de::Visitor<'de> for Collector {
        type Value = Pairs;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Pairs, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
}

fn text() -> impl Strategy<Value = String> {
    let awkward = select(vec!["", "$some", "$map", "$f32", "$", "null", "1", "checksum"]);
    let letters = prop_oneof![9 => 0..6_usize, 1 => 250..260_usize];
    let letters = letters.prop_flat_map(|length| collection::vec(any::<char>(), length));
    prop_oneof![awkward.prop_map(String::from), letters.prop_map(String::from_iter)]
}

fn double() -> impl Strategy<Value = Double> {
    let classes = prop::num::f64::ANY | prop::num::f64::SIGNALING_NAN;
    prop_oneof![classes, any::<u64>().prop_map(f64::from_bits)].prop_map(Double)
}

/// Generates any value but a 128-bit number, which serde cannot read inside an untagged or
/// flattened type.
fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        select(vec![Value::Nothing, Value::Unit((), Marker), Value::Bool(true)]),
        any::<(i8, u8, i16, u16, i32, u32)>()
            .prop_map(|(a, b, c, d, e, f)| Value::Small(a, b, c, d, e, f)),
        any::<(i64, u64)>().prop_map(|(signed, unsigned)| Value::Large(signed, unsigned)),
        (prop::num::f32::ANY | prop::num::f32::SIGNALING_NAN)
            .prop_map(|it| Value::Single(Single(it))),
        double().prop_map(Value::Double),
        any::<char>().prop_map(Value::Letter),
        text().prop_map(Value::Text),
        any::<CString>().prop_map(Value::Bytes),
        any::<Option<Option<Option<()>>>>().prop_map(Value::Options),
        collection::btree_map(any::<Option<char>>(), any::<u8>(), 0..3).prop_map(Value::Sparse),
        collection::vec((text(), any::<u8>()), 0..5).prop_map(Value::Repeats),
        any::<u64>().prop_map(|it| Value::Untagged(Untagged::Whole(it).into())),
        double().prop_map(|it| Value::Untagged(Untagged::Real(it).into())),
    ];
    leaf.prop_recursive(5, 40, 3, |value| {
        let inner = || value.clone();
        let named = || collection::btree_map(text(), inner(), 0..3);
        prop_oneof![
            option::of(inner().prop_map(Box::new)).prop_map(Value::Maybe),
            collection::vec(inner(), 0..4).prop_map(Value::List),
            named().prop_map(Value::Named),
            collection::btree_map(inner(), inner(), 0..3).prop_map(Value::Keyed),
            collection::btree_map(any::<(i8, bool)>(), inner(), 0..3).prop_map(Value::Grid),
            (inner(), inner())
                .prop_map(|(a, b)| Value::Impostor { left: a.into(), right: b.into() }),
            inner().prop_map(|inner| Value::Untagged(Untagged::Other { inner }.into())),
            option::of(inner()).prop_map(|inner| Value::Tagged(Tagged::Holds { inner }.into())),
            named().prop_map(|rest| Value::Flat(Flat { rest }.into())),
        ]
    })
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Shelf(Vec<Value>);

impl Scene for Shelf {
    const NAME: &str = "shelf";

    fn wire(wire: &mut Wire<Self>) {
        wire.saves::<(Value,)>();
    }
}

/// Saves the values as a scene's state, as components and as keyed data, and checks that a second
/// game reads them back unchanged.
async fn assert_survive(values: Vec<Value>) -> Outcome {
    let storage = MemoryStorage::new();
    let start = |shelf| game().scene::<Shelf>().storage(storage.clone()).headless(shelf);
    let mut game = start(Shelf(values.clone())).await?;
    game.with(|shelf: &mut Shelf, cx| {
        shelf.0.iter().for_each(|it| _ = cx.world.spawn((it.clone(),)))
    })
    .await?;
    game.save("slot").await?;
    game.set_data("key", &values).await?;
    let hash = game.state_hash().await?;

    let mut game = start(Shelf::default()).await?;
    game.load("slot").await?;
    let read = |shelf: &mut Shelf, cx: &mut Cx| {
        (shelf.0.clone(), cx.world.iter::<&Value>().map(|(_, it)| it.clone()).collect())
    };
    let (own, components) = game.with(read).await?;
    for back in [own, components, game.data("key")?.unwrap()] {
        assert_eq!(back.len(), values.len());
        back.iter().zip(&values).for_each(|(back, value)| assert_eq!(back, value));
    }
    assert_eq!(game.state_hash().await?, hash);
    Ok(())
}

#[tokio::test]
async fn what_plain_json_would_lose_comes_back_exactly() -> Outcome {
    let singles =
        [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, 0.1, f32::MAX, 1e-45];
    let mut values = Vec::from(singles.map(|it| Value::Single(Single(it))));
    values.extend(singles.map(|it| Value::Double(Double(it.into()))));
    values.extend([
        Value::Large(i64::MIN, u64::MAX),
        Value::Huge(i128::MIN, u128::MAX),
        Value::Huge(-1, 1),
        Value::Options(Some(None)),
        Value::Options(Some(Some(None))),
        Value::Grid([((1, true), Value::Nothing)].into()),
        Value::Untagged(Untagged::Real(Double(1.0)).into()),
        Value::Untagged(Untagged::Whole(1).into()),
        Value::Repeats(vec![("twice".into(), 1), ("twice".into(), 2)]),
    ]);
    let rest = [("$some".into(), Value::Single(Single(f32::NAN)))].into();
    values.push(Value::Flat(Flat { rest }.into()));
    assert_survive(values).await
}

#[tokio::test]
async fn any_serde_value_survives() -> Outcome {
    let (mut runner, values) = (seeded(1), any_value());
    assert_survive((0..1_000).map(|_| values.new_tree(&mut runner).unwrap().current()).collect())
        .await
}
