//! Describing a pattern, and the emitters that fire one.

use tweenswarm::{Follower, Pattern, Pool, Shot, Tween, Vec3};

use crate::anchor::{Place, TwsPlace, at};
use crate::choice::{Choice, Maybe, Raw, TWS_UNSET, given};
use crate::entity::was_kept;
use crate::follower::TwsFollowerDef;
use crate::growth::{Definition, Growable, check_reserved};
use crate::object::Mut;
use crate::payload::{Carried, TwsPayload};
use crate::play::TWS_ENDLESS;
use crate::pointer::{In, Out};
use crate::pool::{TwsPool, with};
use crate::shot_def::TwsShotDef;
use crate::space::{Bearing, Space};
use crate::spawn::Described;
use crate::status::{Refusal, Result, TwsStatus, call, forbid, incompatible};
use crate::tween_def::TwsTweenDef;
use crate::value::TwsValue;

/// Names a pattern that a pool is firing. 0 is null. It is stale once it is stopped, or has fired its
/// last burst.
pub type TwsEmitter = u64;

/// How the directions of a burst are spread.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TwsFigure {
    /// Evenly round a circle. The first is straight ahead.
    Ring = 0,
    /// Evenly over an arc of `spread`, whose middle is straight ahead.
    Fan = 1,
    /// In 3D, evenly round the rim of a cone, with `spread` from one side to the other.
    Cone = 2,
    /// In 3D, evenly over a sphere.
    Sphere = 3,
}

impl Choice for TwsFigure {
    type Meaning = Self;
    const NAME: &str = "TwsFigure";
    const ALL: &[(Self, Self)] = &[
        (Self::Ring, Self::Ring),
        (Self::Fan, Self::Fan),
        (Self::Cone, Self::Cone),
        (Self::Sphere, Self::Sphere),
    ];
}

/// Describes many entities that are fired from one muzzle. Start from tws_default_pattern_def(): one
/// burst of one, at once, from the origin along +X. Angles are in radians.
#[repr(C)]
pub struct TwsPatternDef {
    pub size: u32,
    pub figure: Raw<TwsFigure>,
    /// What it fires, with its tag and payload. Set the one that the pool holds. A shot's muzzle and
    /// facing count if the pattern has none. Describe a tween or a follower as if it were fired from
    /// the origin along +X.
    pub shot: In<TwsShotDef>,
    pub tween: In<TwsTweenDef>,
    pub follower: In<TwsFollowerDef>,
    pub reserved: usize,
    /// Seconds before the first burst.
    pub delay: f64,
    /// Seconds from one burst to the next. With TWS_UNSET, the default, it fires once.
    pub every: f64,
    /// The same seed gives the same scatter. With UINT64_MAX, the default, each emitter and each split
    /// scatters in its own way, which is still the same in every replay.
    pub seed: u64,
    /// The muzzle.
    pub from: TwsPlace,
    /// It faces `aimed_at` afresh for each burst, or along `heading`, or `angle`. Set one at most.
    pub aimed_at: TwsPlace,
    /// Of any length. All zeros, the default, is no heading.
    pub heading: TwsValue,
    /// In 2D. The default is TWS_UNSET.
    pub angle: f32,
    /// In 3D, its up, which a ring or a fan lies across. The default is +Z.
    pub axis: TwsValue,
    /// The directions in a burst.
    pub count: u32,
    /// The whole angle of a fan or a cone, which must have one. The default is TWS_UNSET.
    pub spread: f32,
    /// How far out from the muzzle each starts.
    pub radius: f32,
    /// It ends after this many. The default is TWS_ENDLESS.
    pub bursts: u32,
    /// Turns each burst by this angle from the one before.
    pub spin: f32,
    /// The entities in each direction. The default is 1.
    pub stack: u32,
    /// For a stack: its speeds go evenly from the entity's own to this many times that. TWS_UNSET, the
    /// default, is 1.
    pub stack_speed: f32,
    /// Turns each at random, within an arc or a cone of this whole angle.
    pub scatter: f32,
    /// Makes each faster or slower at random, by up to this share of its speed, from 0 to 1.
    pub scatter_speed: f32,
}

// SAFETY: It is `repr(C)` numbers and pointers, with no padding.
unsafe impl Growable for TwsPatternDef {
    const NAME: &str = "TwsPatternDef";
    const FIRST_SIZE: usize = 248 + 4 * size_of::<usize>();
}

// SAFETY: It begins with its size, and its enum is `Raw`.
unsafe impl Definition for TwsPatternDef {
    fn defaults() -> Self {
        Self {
            every: TWS_UNSET.into(),
            seed: u64::MAX,
            from: TwsPlace::nowhere(),
            aimed_at: TwsPlace::nowhere(),
            angle: TWS_UNSET,
            axis: TwsValue::new(Vec3::Z),
            count: 1,
            bursts: TWS_ENDLESS,
            spread: TWS_UNSET,
            stack: 1,
            stack_speed: TWS_UNSET,
            ..Self::zeroed()
        }
    }
}

/// A motion that a pattern has a field for.
pub trait Fired: Described {
    const FIELD: &str;

    fn field(pattern: &TwsPatternDef) -> &In<Self::Def>;
}

macro_rules! fired {
    ($($motion:ident: $def:ty, $field:ident;)*) => {$(
        impl<V> Fired for $motion<V>
        where
            Self: Described<Def = $def>,
        {
            const FIELD: &str = stringify!($field);

            fn field(pattern: &TwsPatternDef) -> &In<$def> {
                &pattern.$field
            }
        }
    )*};
}
fired! {
    Shot: TwsShotDef, shot;
    Tween: TwsTweenDef, tween;
    Follower: TwsFollowerDef, follower;
}

impl TwsPatternDef {
    /// With the payload of what it fires.
    pub fn pattern<V: Space, M: Fired<Value = V>>(&self) -> Result<(Pattern<M>, TwsPayload)> {
        check_reserved(self.reserved)?;
        let (motion, payload) = self.motion::<M>()?;
        let (aim, heading) = (self.aimed_at.given::<V>("aimed_at")?, self.heading.nonzero::<V>());
        let bearing = Bearing { angle: given(self.angle), axis: self.axis.get() };
        let ways = [aim.is_some(), heading.is_some(), bearing.angle.is_some()];
        let one = "one at most of `aimed_at`, `heading` and `angle`";
        forbid(ways.into_iter().filter(|&way| way).count() > 1, "a pattern", one)?;
        let stack_speed = given(self.stack_speed);
        let is_stacked = self.stack != 1 || stack_speed.is_some();

        let pattern = (V::pattern_with(self.figure()?, bearing)?.of(motion))
            .delay(self.delay)
            .radius(self.radius)
            .spin(self.spin)
            .when(is_stacked, |pattern| pattern.stack(self.stack, stack_speed.unwrap_or(1.0)))
            .scatter(self.scatter)
            .scatter_speed(self.scatter_speed)
            .maybe(self.from.given::<V>("from")?, at!(from))
            .maybe(aim, at!(aimed_at))
            .maybe(heading, Pattern::heading)
            .maybe(given(self.every), Pattern::every)
            .when(self.bursts != TWS_ENDLESS, |pattern| pattern.bursts(self.bursts))
            .when(self.seed != u64::MAX, |pattern| pattern.seed(self.seed));
        pattern.check_options()?;
        Ok((pattern, payload))
    }

    fn motion<M: Fired>(&self) -> Result<(M, TwsPayload)> {
        let unset = [self.shot.is_null(), self.tween.is_null(), self.follower.is_null()];
        if M::field(self).is_null() || unset.into_iter().filter(|&unset| unset).count() != 2 {
            let needs = format_args!("a `{}`, and nothing else, to fire", M::FIELD);
            return Err(incompatible("this pattern", needs));
        }
        let def = M::field(self).definition(M::FIELD)?;
        let within = |cause: Refusal| cause.within(format_args!("`{}`", M::FIELD));
        Ok((M::from_def(&def).map_err(within)?, M::payload(&def)))
    }

    fn figure<V: Space, M: Fired<Value = V>>(&self) -> Result<Pattern<M>> {
        match (self.figure.get("figure")?, given(self.spread)) {
            (TwsFigure::Ring, None) => Ok(Pattern::ring(self.count)),
            (TwsFigure::Fan, Some(spread)) => Ok(Pattern::fan(self.count, spread)),
            (TwsFigure::Cone, Some(spread)) => V::solid(self.count, Some(spread)),
            (TwsFigure::Sphere, None) => V::solid(self.count, None),
            (_, None) => Err(incompatible("a fan or a cone", "`spread`")),
            (_, Some(_)) => Err(incompatible("`spread`", "a fan or a cone")),
        }
    }
}

fn emit<M: Fired<Value: Space>, P: Carried>(
    pool: &mut Pool<M, P>,
    def: &TwsPatternDef,
) -> Result<TwsEmitter> {
    let (pattern, payload) = def.pattern()?;
    Ok(pool.emit_with(pattern, P::new(payload)?)?.into())
}

fn move_emitter<M: Fired<Value: Space>, P: Carried>(
    pool: &mut Pool<M, P>,
    emitter: TwsEmitter,
    to: &In<TwsPlace>,
) -> Result<bool> {
    Ok(match to.place::<M::Value>("to")? {
        Place::Point(point) => pool.move_emitter(emitter.into(), point),
        Place::Anchor(anchor) => pool.move_emitter(emitter.into(), anchor),
    }?)
}

/// Writes the defaults. `size` is sizeof(TwsPatternDef).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_pattern_def_init(def: Out<TwsPatternDef>, size: usize) -> TwsStatus {
    // SAFETY: The size came with the pointer.
    call(|| unsafe { def.initialise(size) })
}

/// Begins firing a pattern in a 2D or 3D pool. Each step fires the bursts that fall within it, each
/// from its own instant. It keeps none of the definitions. `emitter` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_emit(
    mut pool: Mut<TwsPool>,
    def: In<TwsPatternDef>,
    emitter: Out<TwsEmitter>,
) -> TwsStatus {
    call(|| {
        let (pool, def) = (pool.object("pool")?, def.definition("def")?);
        emitter.optional("emitter")?.put(with!(places, pool, |core| emit(core, &def))?)
    })
}

/// Writes 1 if the emitter has bursts left to fire, paused or not, and 0 if it is null or stale.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_has_emitter(
    pool: In<TwsPool>,
    emitter: TwsEmitter,
    has: Out<u32>,
) -> TwsStatus {
    call(|| {
        let there = with!(places, pool.object("pool")?, |core| core.has_emitter(emitter.into()));
        has.required("has")?.put(there.into())
    })
}

/// Has the emitter's muzzle travel to a point during the next step, or fire from an anchor from now on.
#[unsafe(no_mangle)]
pub extern "C" fn tws_emitter_move(
    mut pool: Mut<TwsPool>,
    emitter: TwsEmitter,
    to: In<TwsPlace>,
) -> TwsStatus {
    call(|| {
        let pool = pool.object("pool")?;
        was_kept("emitter", emitter, with!(places, pool, |core| move_emitter(core, emitter, &to))?)
    })
}

/// Holds its fire, and the time to its next burst. What it has fired flies on.
#[unsafe(no_mangle)]
pub extern "C" fn tws_emitter_pause(mut pool: Mut<TwsPool>, emitter: TwsEmitter) -> TwsStatus {
    call(|| {
        let there = with!(places, pool.object("pool")?, |core| core.pause_emitter(emitter.into()));
        was_kept("emitter", emitter, there)
    })
}

/// Undoes tws_emitter_pause().
#[unsafe(no_mangle)]
pub extern "C" fn tws_emitter_resume(mut pool: Mut<TwsPool>, emitter: TwsEmitter) -> TwsStatus {
    call(|| {
        let there = with!(places, pool.object("pool")?, |core| core.resume_emitter(emitter.into()));
        was_kept("emitter", emitter, there)
    })
}

/// Ends the emitter. What it has fired flies on.
#[unsafe(no_mangle)]
pub extern "C" fn tws_emitter_stop(mut pool: Mut<TwsPool>, emitter: TwsEmitter) -> TwsStatus {
    call(|| {
        let there = with!(places, pool.object("pool")?, |core| core.stop_emitter(emitter.into()));
        was_kept("emitter", emitter, there)
    })
}
