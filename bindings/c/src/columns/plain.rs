//! A short cut for the commonest batches, whose entities differ only in where and when they go.
//!
//! Translating a whole definition takes as long as spawning it. So a batch does that once, to check its
//! options, and if they are plain it reads only a few fields for each entity.

use std::mem::offset_of;

use tweenswarm::{Ease, Follower, Repeat, Tween, Vector};

use crate::choice::{Maybe, given, nonzero};
use crate::follower::TwsFollowerDef;
use crate::play::TWS_ENDLESS;
use crate::space::Space;
use crate::spawn::Described;
use crate::tween_def::{TwsShape, TwsTweenDef};

pub trait Plain: Described {
    /// The offsets of the fields that may differ between the entities.
    const FIELDS: &[usize];

    /// A function that translates any definition which differs from this one only in those fields,
    /// if there is a short cut for it. They are at their defaults in `def`, or the same for every entity.
    fn translator(def: &Self::Def) -> Option<impl Fn(&Self::Def) -> Self + use<Self>>;
}

impl<V: Vector> Plain for Tween<V>
where
    Self: Described<Def = TwsTweenDef>,
{
    const FIELDS: &[usize] = &[
        offset_of!(TwsTweenDef, from),
        offset_of!(TwsTweenDef, control),
        offset_of!(TwsTweenDef, second_control),
        offset_of!(TwsTweenDef, to),
        offset_of!(TwsTweenDef, duration),
        offset_of!(TwsTweenDef, delay),
        offset_of!(TwsTweenDef, tag),
    ];

    fn translator(def: &TwsTweenDef) -> Option<impl Fn(&TwsTweenDef) -> Self + use<V>> {
        let (shape, laps) = (def.shape.get("shape").ok()?, def.laps);
        let repeat: Repeat = def.repeat.get("repeat").ok()?;
        let ease =
            def.ease.optional_object("ease").ok()?.map_or(Ease::LINEAR, |ease| ease.0.clone());
        let translate = Some(
            #[inline(always)]
            move |def: &TwsTweenDef| {
                let [from, first, second, to] = [
                    def.from.get::<V>(),
                    def.control.get(),
                    def.second_control.get(),
                    def.to.get(),
                ];
                let tween = match shape {
                    TwsShape::Cubic => Self::cubic(from, first, second, to),
                    TwsShape::Quadratic => Self::quadratic(from, first, to),
                    _ => Self::line(from, to),
                };
                let tween = if laps == TWS_ENDLESS {
                    tween.endless(repeat)
                } else {
                    tween.laps(laps, repeat)
                };
                (tween.tag(def.tag).delay(def.delay).ease(ease.clone()))
                    .maybe(given(def.duration), Self::duration)
            },
        );
        // The two differ if the definition has any other option.
        translate.filter(|translate| Self::from_def(def).is_ok_and(|whole| whole == translate(def)))
    }
}

impl<V: Space> Plain for Follower<V> {
    const FIELDS: &[usize] = &[
        offset_of!(TwsFollowerDef, speed),
        offset_of!(TwsFollowerDef, duration),
        offset_of!(TwsFollowerDef, start_at),
        offset_of!(TwsFollowerDef, offset),
        offset_of!(TwsFollowerDef, delay),
        offset_of!(TwsFollowerDef, tag),
    ];

    fn translator(def: &TwsFollowerDef) -> Option<impl Fn(&TwsFollowerDef) -> Self + use<V>> {
        let model = Self::from_def(def).ok()?;
        Some(
            #[inline(always)]
            move |def: &TwsFollowerDef| {
                (model.clone().tag(def.tag).delay(def.delay))
                    .maybe(given(def.speed), Self::speed)
                    .maybe(given(def.duration), Self::duration)
                    .maybe(nonzero(def.start_at), Self::start_at)
                    .maybe(nonzero(def.offset), Self::offset)
            },
        )
    }
}
