//! Properties of text and of UI nodes.

use bevy_color::{Alpha, Color};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_text::TextColor;
use bevy_ui::{
    BackgroundColor, ComputedNode, ComputedUiRenderTargetInfo, Node, PositionType, UiTransform, Val,
};
use tweenswarm::Vec4;

use super::{Property, alpha};
use crate::{Cause, Tweenable, ValueOf, property};

/// `TextColor`, with its alpha.
pub const TEXT_COLOR: Property<Color> = property!(TextColor, 0);
/// Only the alpha of `TextColor`.
pub const TEXT_ALPHA: Property<f32> = alpha!(TextColor, 0);
/// `BackgroundColor`, with its alpha.
pub const BACKGROUND_COLOR: Property<Color> = property!(BackgroundColor, 0);
/// Only the alpha of `BackgroundColor`.
pub const BACKGROUND_ALPHA: Property<f32> = alpha!(BackgroundColor, 0);
/// `UiTransform::scale`, which does not disturb the layout.
pub const UI_SCALE: Property<Vec2> = property!(UiTransform, scale);

macro_rules! length {
    ($field:ident, $axis:literal, $auto:expr) => {
        property!(
            get: |world, entity| {
                let val = access::read(world, entity, |node: &Node| node.$field)?;
                Some(Length::of(val).unwrap_or_else(|| Layout::of(world, entity, $axis).measure(val, $auto)))
            },
            set: |world, entity, length: Length| {
                let val = length.in_one_unit().unwrap_or_else(|| Layout::of(world, entity, $axis).in_pixels(length));
                world.get_mut::<Node>(entity)?.map_unchanged(|node| &mut node.$field).set_if_neq(val);
                Some(())
            },
        )
    };
}

/// `Node::left`.
pub const LEFT: Property<Length> = length!(left, 0, Auto::Zero);
/// `Node::right`.
pub const RIGHT: Property<Length> = length!(right, 0, Auto::Zero);
/// `Node::top`.
pub const TOP: Property<Length> = length!(top, 1, Auto::Zero);
/// `Node::bottom`.
pub const BOTTOM: Property<Length> = length!(bottom, 1, Auto::Zero);
/// `Node::width`.
pub const WIDTH: Property<Length> = length!(width, 0, Auto::OwnSize);
/// `Node::height`.
pub const HEIGHT: Property<Length> = length!(height, 1, Auto::OwnSize);

/// The type of [`LEFT`], [`WIDTH`] and the like. Give their moves a `Val` in `Px`, `Percent`, `Vw` or `Vh`.
///
/// It is a sum of those four units, so a move can begin in one and end in another. One that begins at `Val::Auto`
/// begins at the node's size in the latest layout, or for a position at 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length(Vec4);

impl Length {
    /// An `Auto` with no size: a position, or a node that has not been laid out. It counts as 0, but a move that ends
    /// exactly on it gives `Auto` back, and so does not pin or collapse the node.
    const UNSIZED_AUTO: Self = Self(Vec4::new(0.0, 0.0, 0.0, 1e-24));

    fn of(val: Val) -> Option<Self> {
        Some(Self(match val {
            Val::Px(amount) => Vec4::X * amount,
            Val::Percent(amount) => Vec4::Y * amount,
            Val::Vw(amount) => Vec4::Z * amount,
            Val::Vh(amount) => Vec4::W * amount,
            _ => return None,
        }))
    }

    fn in_one_unit(self) -> Option<Val> {
        match self.0.to_array() {
            _ if self == Self::UNSIZED_AUTO => Some(Val::Auto),
            [amount, 0.0, 0.0, 0.0] => Some(Val::Px(amount)),
            [0.0, amount, 0.0, 0.0] => Some(Val::Percent(amount)),
            [0.0, 0.0, amount, 0.0] => Some(Val::Vw(amount)),
            [0.0, 0.0, 0.0, amount] => Some(Val::Vh(amount)),
            _ => None,
        }
    }
}

impl Tweenable for Length {
    type Value = Vec4;

    fn to_value(self) -> Vec4 {
        self.0
    }

    fn from_value(value: Vec4) -> Self {
        Self(value)
    }
}

impl ValueOf<Length> for Val {
    fn value_of(self) -> Result<Vec4, Cause> {
        let advice = "a length cannot move to `Auto`, `VMin` or `VMax`: give it in `px`, `percent`, `vw` or `vh`";
        Length::of(self).map(Length::to_value).ok_or(Cause::Unsupported(advice))
    }
}

/// What a field that is `Val::Auto` counts as.
enum Auto {
    Zero,
    OwnSize,
}

/// The sizes that units refer to, in logical pixels and as of the latest layout.
struct Layout {
    /// Along one axis: the node's size, and the size that its percentages are of.
    own: f32,
    container: f32,
    viewport: Vec2,
}

impl Layout {
    fn of(world: &World, entity: Entity, axis: usize) -> Self {
        let target = world.get::<ComputedUiRenderTargetInfo>(entity);
        let viewport = target.map_or(Vec2::ZERO, ComputedUiRenderTargetInfo::logical_size);
        let own = world.get::<ComputedNode>(entity);
        let is_absolute = world
            .get::<Node>(entity)
            .is_some_and(|node| node.position_type == PositionType::Absolute);
        let parent =
            world.get::<ChildOf>(entity).and_then(|of| world.get::<ComputedNode>(of.parent()));
        let container = parent.map_or(viewport, |parent| {
            let area = if is_absolute { parent.padding_box() } else { parent.content_box() };
            area.size() * parent.inverse_scale_factor
        });
        let own = own.map_or(0.0, |own| own.size[axis] * own.inverse_scale_factor);
        Self { own, container: container[axis], viewport }
    }

    /// For a `Val` whose unit a [`Length`] lacks.
    fn measure(&self, val: Val, auto: Auto) -> Length {
        let pixels = match (val, auto) {
            (Val::VMin(amount), _) => self.viewport.min_element() * amount / 100.0,
            (Val::VMax(amount), _) => self.viewport.max_element() * amount / 100.0,
            (_, Auto::OwnSize) if self.own > 0.0 => self.own,
            _ => return Length::UNSIZED_AUTO,
        };
        Length(Vec4::X * pixels)
    }

    fn in_pixels(&self, Length(amounts): Length) -> Val {
        let hundreds = Vec4::new(100.0, self.container, self.viewport.x, self.viewport.y);
        Val::Px(amounts.dot(hundreds) / 100.0)
    }
}
