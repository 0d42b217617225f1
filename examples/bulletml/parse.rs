//! From a tree of elements to a [`Document`]. Nothing here recurses, however deep the tree is.

use std::collections::HashMap;

use roxmltree::{Node, NodeId};

use crate::document::{Action, Amount, Basis, Bullet, Command, Document, Fire, Link, Number};
use crate::expression::Expression;
use crate::fault::Fault;
use crate::xml;

type Element<'a> = Node<'a, 'a>;

pub fn document(text: &str) -> Result<Document, Fault> {
    let tree = xml::parse(text)?;
    let root = tree.root_element();
    if name(root) != "bulletml" {
        return Err(fault(root, format!("the root element is <{}>, not <bulletml>", name(root))));
    }
    root.descendants().filter(Node::is_element).try_for_each(check)?;
    let horizontal = match root.attribute("type") {
        None | Some("none" | "vertical") => false,
        Some("horizontal") => true,
        Some(other) => return Err(fault(root, format!("unknown type {other:?} of <bulletml>"))),
    };

    let all = |kind| root.descendants().filter(move |&element| name(element) == kind);
    let mut links = Links::default();
    for kind in ["action", "fire", "bullet"] {
        all(kind).enumerate().for_each(|(index, element)| links.add(index, element));
    }
    let is_top = |action: &Element| action.attribute("label").is_some_and(|l| l.starts_with("top"));
    let document = Document {
        horizontal,
        tops: all("action").filter(is_top).map(|top| links.link(top)).collect::<Result<_, _>>()?,
        actions: all("action").map(|action| links.action(action)).collect::<Result<_, _>>()?,
        fires: all("fire").map(|fire| links.fire(fire)).collect::<Result<_, _>>()?,
        bullets: all("bullet").map(|bullet| links.bullet(bullet)).collect::<Result<_, _>>()?,
    };
    if document.tops.is_empty() {
        return Err(fault(
            root,
            "nothing to play: no <action> has a label that begins with \"top\"",
        ));
    }
    Ok(document)
}

/// The attribute that an element may have, and the children. `None` is for text.
fn grammar(element: &str) -> (&str, Option<&[&str]>) {
    const COMMANDS: &[&str] = &[
        "action",
        "actionRef",
        "repeat",
        "fire",
        "fireRef",
        "changeDirection",
        "changeSpeed",
        "accel",
        "wait",
        "vanish",
    ];
    match element {
        "bulletml" => ("type", Some(&["action", "fire", "bullet"])),
        "action" => ("label", Some(COMMANDS)),
        "fire" => ("label", Some(&["direction", "speed", "bullet", "bulletRef"])),
        "bullet" => ("label", Some(&["direction", "speed", "action", "actionRef"])),
        "actionRef" | "fireRef" | "bulletRef" => ("label", Some(&["param"])),
        "repeat" => ("", Some(&["times", "action", "actionRef"])),
        "changeDirection" => ("", Some(&["direction", "term"])),
        "changeSpeed" => ("", Some(&["speed", "term"])),
        "accel" => ("", Some(&["horizontal", "vertical", "term"])),
        "direction" | "speed" | "horizontal" | "vertical" => ("type", None),
        _ => ("", None),
    }
}

/// Refuses what would otherwise be skipped, so that a misspelling does not change a pattern unseen.
fn check(element: Element) -> Result<(), Fault> {
    let parent = name(element);
    let (attribute, children) = grammar(parent);
    if let Some(other) =
        element.attributes().find(|other| other.namespace().is_none() && other.name() != attribute)
    {
        return Err(fault(element, format!("unknown attribute `{}` of <{parent}>", other.name())));
    }
    for child in element.children() {
        if child.is_element() && !children.unwrap_or_default().contains(&name(child)) {
            let allowed = children.map_or("no elements".to_owned(), |names| names.join(", "));
            let cause =
                format!("unknown element <{}> in <{parent}>, which takes {allowed}", name(child));
            return Err(fault(child, cause));
        }
        let text = child.text().filter(|_| child.is_text()).unwrap_or_default().trim();
        if children.is_some() && !text.is_empty() {
            return Err(fault(child, format!("stray text `{text:.20}` in <{parent}>")));
        }
    }
    Ok(())
}

/// The place of each action, fire and bullet in the document's list of its kind.
#[derive(Default)]
struct Links<'a> {
    by_node: HashMap<NodeId, usize>,
    /// By kind and label.
    by_label: HashMap<(&'a str, &'a str), usize>,
}

impl<'a> Links<'a> {
    fn add(&mut self, index: usize, element: Element<'a>) {
        self.by_node.insert(element.id(), index);
        // Published patterns use a label twice. As in the reference runner, the last one wins.
        if let Some(label) = element.attribute("label") {
            self.by_label.insert((name(element), label), index);
        }
    }

    fn link(&self, element: Element) -> Result<Link, Fault> {
        let at = element.range().start;
        let Some(kind) = name(element).strip_suffix("Ref") else {
            return Ok(Link { index: self.by_node[&element.id()], at, parameters: None });
        };
        let Some(label) = element.attribute("label") else {
            return Err(fault(element, format!("<{kind}Ref> needs a label")));
        };
        let Some(&index) = self.by_label.get(&(kind, label)) else {
            return Err(fault(element, format!("no <{kind}> is labelled {label:?}")));
        };
        let parameters = children(element, &["param"]).map(number).collect::<Result<_, _>>()?;
        Ok(Link { index, at, parameters: Some(parameters) })
    }

    fn action(&self, element: Element) -> Result<Action, Fault> {
        let commands = element.children().filter(Node::is_element);
        Ok(Action {
            label: element.attribute("label").map(str::to_owned),
            commands: commands.map(|command| self.command(command)).collect::<Result<_, _>>()?,
        })
    }

    fn command(&self, element: Element) -> Result<Command, Fault> {
        let term = || number(required(element, &["term"])?);
        Ok(match name(element) {
            "action" | "actionRef" => Command::Action(self.link(element)?),
            "fire" | "fireRef" => Command::Fire(self.link(element)?),
            "repeat" => Command::Repeat {
                times: number(required(element, &["times"])?)?,
                action: self.link(required(element, &["action", "actionRef"])?)?,
            },
            "changeDirection" => Command::ChangeDirection {
                direction: amount(required(element, &["direction"])?)?,
                term: term()?,
            },
            "changeSpeed" => Command::ChangeSpeed {
                speed: amount(required(element, &["speed"])?)?,
                term: term()?,
            },
            "accel" => Command::Accel {
                horizontal: optional_amount(element, "horizontal")?,
                vertical: optional_amount(element, "vertical")?,
                term: term()?,
            },
            "wait" => Command::Wait(number(element)?),
            "vanish" => Command::Vanish,
            other => unreachable!("the grammar allows no <{other}> in an action"),
        })
    }

    fn fire(&self, element: Element) -> Result<Fire, Fault> {
        Ok(Fire {
            direction: optional_amount(element, "direction")?,
            speed: optional_amount(element, "speed")?,
            bullet: self.link(required(element, &["bullet", "bulletRef"])?)?,
        })
    }

    fn bullet(&self, element: Element) -> Result<Bullet, Fault> {
        // The reference runner plays those that are written in place first.
        let actions = children(element, &["action"]).chain(children(element, &["actionRef"]));
        Ok(Bullet {
            label: element.attribute("label").map(str::to_owned),
            direction: optional_amount(element, "direction")?,
            speed: optional_amount(element, "speed")?,
            actions: actions.map(|action| self.link(action)).collect::<Result<_, _>>()?,
        })
    }
}

fn number(element: Element) -> Result<Number, Fault> {
    let text: String = element.children().filter(Node::is_text).filter_map(|n| n.text()).collect();
    let expression = Expression::parse(&text).map_err(|cause| {
        fault(element, format!("bad expression in <{}>: {cause}", name(element)))
    })?;
    Ok(Number { expression, at: element.range().start })
}

fn amount(element: Element) -> Result<Amount, Fault> {
    let basis = match (name(element), element.attribute("type")) {
        ("direction", None | Some("aim")) => Basis::Aim,
        (_, None | Some("absolute")) => Basis::Absolute,
        (_, Some("relative")) => Basis::Relative,
        (_, Some("sequence")) => Basis::Sequence,
        (name, Some(other)) => {
            return Err(fault(element, format!("unknown type {other:?} of <{name}>")));
        }
    };
    Ok(Amount { number: number(element)?, basis })
}

fn optional_amount(parent: Element, name: &str) -> Result<Option<Amount>, Fault> {
    optional(parent, &[name])?.map(amount).transpose()
}

fn required<'a>(parent: Element<'a>, names: &[&str]) -> Result<Element<'a>, Fault> {
    optional(parent, names)?.ok_or_else(|| {
        fault(parent, format!("<{}> needs <{}>", name(parent), names.join("> or <")))
    })
}

fn optional<'a>(parent: Element<'a>, names: &[&str]) -> Result<Option<Element<'a>>, Fault> {
    let mut found = children(parent, names);
    match (found.next(), found.next()) {
        (first, None) => Ok(first),
        (_, Some(second)) => Err(fault(
            second,
            format!("<{}> takes only one <{}>", name(parent), names.join("> or <")),
        )),
    }
}

fn children<'a>(parent: Element<'a>, names: &[&str]) -> impl Iterator<Item = Element<'a>> {
    parent.children().filter(|&child| names.contains(&name(child)))
}

fn name(element: Element<'_>) -> &str {
    element.tag_name().name()
}

fn fault(element: Element, cause: impl Into<String>) -> Fault {
    Fault::at(element.range().start, cause)
}
