//! Shots with more than one leg.

use std::any::Any;

use tweenswarm::{Motion, Shot, Vec2, Vec3};

use crate::choice::Raw;
use crate::object::{Mut, Object, create};
use crate::pattern::TwsPatternDef;
use crate::payload::TwsPayload;
use crate::pointer::{In, Out};
use crate::shot_def::TwsShotDef;
use crate::space::Space;
use crate::spawn::Described;
use crate::status::{Result, TwsStatus, call, forbid, incompatible};
use crate::value::TwsType;

/// Legs that one shot flies in turn, and the patterns that it splits into. Build it once, and fire it
/// as the `plan` of a TwsShotDef: all its shots share it.
#[derive(Clone)]
pub enum TwsPlan {
    Vec2(Shot<Vec2>),
    Vec3(Shot<Vec3>),
}

impl Object for TwsPlan {
    const NAME: &str = "TwsPlan";
    const LABEL: [u8; 8] = *b"TwsPlan ";
}

impl TwsPlan {
    /// The plan, if it is in the same space as a pool of `V`.
    #[inline]
    pub fn of<V: Space>(&self) -> Result<&Shot<V>> {
        let (shot, name): (&dyn Any, _) = match self {
            Self::Vec2(shot) => (shot, "vec2"),
            Self::Vec3(shot) => (shot, "vec3"),
        };
        let mismatch = || incompatible(&format!("a {name} plan"), format_args!("{name} shots"));
        shot.downcast_ref().ok_or_else(mismatch)
    }
}

#[derive(Clone, Copy)]
enum Addition<'a> {
    Leg(&'a TwsShotDef),
    Split(&'a TwsPatternDef),
}

fn forbid_payload(payload: TwsPayload) -> Result {
    forbid(
        payload.is_given(),
        "a payload",
        "the definition that fires the plan, and not a part of it",
    )
}

fn leg<V: Space>(def: &TwsShotDef) -> Result<Shot<V>> {
    forbid_payload(def.payload)?;
    Shot::from_def(def)
}

fn checked<V: Space>(shot: Shot<V>) -> Result<Shot<V>> {
    shot.check()?;
    Ok(shot)
}

fn extended<V: Space>(shot: Shot<V>, addition: Addition<'_>) -> Result<Shot<V>> {
    let plan = match addition {
        Addition::Leg(def) => shot.then(leg(def)?),
        Addition::Split(def) => {
            let (pattern, payload) = def.pattern()?;
            forbid_payload(payload)?;
            shot.split(pattern)
        }
    };
    checked(plan.into())
}

/// It works on a copy, since a refusal must change nothing, and the addition may refer to `plan`.
fn extend(plan: &mut Mut<TwsPlan>, addition: Addition<'_>) -> Result {
    let longer = match plan.object("plan")?.clone() {
        TwsPlan::Vec2(shot) => TwsPlan::Vec2(extended(shot, addition)?),
        TwsPlan::Vec3(shot) => TwsPlan::Vec3(extended(shot, addition)?),
    };
    *plan.object("plan")? = longer;
    Ok(())
}

/// A plan of TWS_TYPE_VEC2 or TWS_TYPE_VEC3 that begins with the leg `first`.
#[unsafe(no_mangle)]
pub extern "C" fn tws_plan_create(
    value_type: Raw<TwsType>,
    first: In<TwsShotDef>,
    plan: Out<*mut TwsPlan>,
) -> TwsStatus {
    call(|| {
        let (first, plan) = (first.definition("first")?, plan.required("plan")?);
        plan.put(create(match value_type.get("value_type")? {
            TwsType::Vec2 => TwsPlan::Vec2(checked(leg(&first)?)?),
            TwsType::Vec3 => TwsPlan::Vec3(checked(leg(&first)?)?),
            _ => return Err(incompatible("a plan", "TWS_TYPE_VEC2 or TWS_TYPE_VEC3")),
        }))
    })
}

/// Adds a leg, which begins where and when the last one ends. That one must have a duration. Shots
/// and emitters that already have the plan are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn tws_plan_then(mut plan: Mut<TwsPlan>, leg: In<TwsShotDef>) -> TwsStatus {
    call(|| extend(&mut plan, Addition::Leg(&leg.definition("leg")?)))
}

/// Fires a pattern of shots from the shot as its last leg ends. It then finishes, unless another leg
/// is added. The new shots have its payload, and unless they are given others, its tag, hitbox, speed
/// and facing.
#[unsafe(no_mangle)]
pub extern "C" fn tws_plan_split(mut plan: Mut<TwsPlan>, pattern: In<TwsPatternDef>) -> TwsStatus {
    call(|| extend(&mut plan, Addition::Split(&pattern.definition("pattern")?)))
}

/// Shots, emitters and other plans that use it are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn tws_plan_destroy(plan: Mut<TwsPlan>) -> TwsStatus {
    call(|| plan.destroy("plan"))
}
