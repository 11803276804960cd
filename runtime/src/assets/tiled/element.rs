//! A tree of XML elements, of bounded depth.

use std::{borrow::Cow, fmt::Display, str::FromStr};

use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

/// Whatever walks the tree may recurse this deep.
const DEEPEST: usize = 100;

#[derive(Default)]
pub(super) struct Element<'a> {
    pub(super) name: String,
    pub(super) text: Cow<'a, str>,
    pub(super) children: Vec<Self>,
    attributes: Vec<(String, String)>,
}

impl<'a> Element<'a> {
    /// Reads a document whose root element has this name.
    pub(super) fn parse(text: &'a str, root: &str) -> Result<Self, String> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let found = Self::read(&mut reader).map_err(|cause| {
            let read = text.bytes().take(reader.buffer_position().try_into().unwrap_or(usize::MAX));
            let line = 1 + read.filter(|&it| it == b'\n').count();
            format!("it is cut short, or is not XML (line {line}: {cause}). Save it again")
        })?;
        if found.name != root {
            return Err(format!("it holds a <{}>, and not a <{root}>. Check the path", found.name));
        }
        Ok(found)
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|it| it.name == name)
    }

    pub(super) fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |it| it.name == name)
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|it| it.0 == name).map(|it| &*it.1)
    }

    pub(super) fn optional<T: FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        let parse = |text: &str| {
            text.parse().map_err(|_| {
                format!(
                    "a <{}> has {name}=\"{text}\", which is no number that it can be. Fix it there",
                    self.name
                )
            })
        };
        self.attribute(name).map(parse).transpose()
    }

    /// The attribute, or else the type's default.
    pub(super) fn get<T: FromStr + Default>(&self, name: &str) -> Result<T, String> {
        self.optional(name).map(Option::unwrap_or_default)
    }

    pub(super) fn flag(&self, name: &str) -> Option<bool> {
        self.attribute(name).map(|it| it != "0" && it != "false")
    }

    fn read(reader: &mut Reader<&'a [u8]>) -> Result<Self, String> {
        let mut open = Vec::<Self>::new();
        loop {
            let text = match reader.read_event().map_err(describe)? {
                Event::Start(_) if open.len() == DEEPEST => {
                    return Err(format!("it nests deeper than {DEEPEST}"));
                }
                Event::Start(tag) => {
                    open.push(Self::begin(&tag)?);
                    continue;
                }
                Event::End(_) => {
                    let ended = open.pop().unwrap_or_default();
                    let Some(parent) = open.last_mut() else { return Ok(ended) };
                    parent.add(ended);
                    continue;
                }
                Event::Text(text) => text.decode().map_err(describe)?,
                Event::CData(text) => text.decode().map_err(describe)?,
                Event::GeneralRef(name) => {
                    unescape(&format!("&{};", name.decode().map_err(describe)?))
                        .map_err(describe)?
                        .into_owned()
                        .into()
                }
                Event::Eof => return Err("it ends too soon".into()),
                _ => continue,
            };
            open.last_mut().into_iter().for_each(|parent| parent.text += text.clone());
        }
    }

    fn begin(tag: &BytesStart<'_>) -> Result<Self, String> {
        let name = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut all = tag.attributes();
        // Looking for an attribute that is given twice takes quadratic time.
        let attributes = all.with_checks(false).map(|attribute| {
            let attribute = attribute.map_err(describe)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(describe)?;
            Ok((name(attribute.key.as_ref()), value.into_owned()))
        });
        let attributes = attributes.collect::<Result<_, String>>()?;
        Ok(Self { name: name(tag.name().as_ref()), attributes, ..Self::default() })
    }

    /// A layer may have an element for each of its cells. These become CSV, which is far smaller.
    fn add(&mut self, child: Self) {
        if child.name == "tile" && matches!(&*self.name, "data" | "chunk") {
            self.text.to_mut().extend([child.attribute("gid").unwrap_or("0"), ","]);
        } else {
            self.children.push(child);
        }
    }
}

fn describe(cause: impl Display) -> String {
    cause.to_string()
}
