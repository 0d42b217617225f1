//! Making random chains and timelines, each together with its model.

use super::*;

/// Makes chains and timelines, and keeps their text for a failure's message.
pub struct Maker {
    pub rng: Rng,
    pub text: String,
    /// How many of the properties that plain moves move are used.
    pub properties: usize,
    /// Whether additive and plain moves share properties. If so, no nested timeline has laps or an ease.
    pub mixes: bool,
    /// Whether hooks pause, resume and change the rates of chains with tags from 0 to 3.
    pub steers: bool,
    /// Whether it has made parallel branches with plain moves on one property.
    pub has_rivals: bool,
    numbers: u32,
}

impl Maker {
    pub fn new(seed: u64) -> Self {
        let (rng, text, properties) = (Rng::with_seed(seed), String::new(), 1 + seed as usize % 2);
        Self {
            rng,
            text,
            properties,
            mixes: seed.is_multiple_of(3),
            steers: false,
            has_rivals: false,
            numbers: 0,
        }
    }

    fn say(&mut self, text: impl AsRef<str>) {
        self.text += text.as_ref();
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn quarters(&mut self, range: std::ops::RangeInclusive<i32>) -> f64 {
        f64::from(self.rng.i32(range)) / 4.0
    }

    fn number(&mut self) -> u32 {
        self.numbers += 1;
        self.numbers
    }

    fn hook(&mut self, method: &str) -> (u32, impl Fn(Context<Rig>) + use<>) {
        let (number, tag) = (self.number(), self.rng.u64(..4));
        let deed =
            if self.steers { self.pick(&["pause", "resume", "resume", "0.5", "2"]) } else { "" };
        let steering = if self.steers { format!(" {deed} {tag}") } else { String::new() };
        self.say(format!(".{method}(#{number}{steering})"));
        let select = tweenswarm::chain::Select::Tag(tag);
        (number, move |cx: Context<Rig>| {
            cx.host.log.push((number, cx.is_heading_back));
            match deed {
                "" => {}
                "pause" => _ = cx.chains.pause(select),
                "resume" => _ = cx.chains.resume(select),
                rate => _ = cx.chains.set_rate(select, rate.parse().unwrap()).unwrap(),
            }
        })
    }

    fn one_move(&mut self, is_reversible: bool) -> (Chain<Rig>, Model) {
        let (mut property, mut time) = (self.rng.usize(..self.properties), self.quarters(1..=5));
        let [a, b] = [(); 2].map(|()| f64::from(self.rng.i32(-9..=9)));
        let name = self.pick(&["linear", "linear", "quadIn", "sineInOut", "backOut"]);
        let ease: Ease = name.parse().unwrap();
        let kind = if is_reversible { self.pick(&[0, 1]) } else { self.rng.u8(..7) };
        if kind == 0 && !self.mixes {
            property = ADDED;
        }
        let (new, own) = (Chain::new(), PROPERTIES[property]);
        let (chain, verb) = match kind {
            0 => (new.by(time, own, a as f32).additive(), Verb::Add(a)),
            1 | 2 => (new.by(time, own, a as f32), Verb::By(a)),
            3 => (new.to(time, own, a as f32), Verb::To(a)),
            4 => (new.from(time, own, a as f32), Verb::From(a)),
            5 => (new.from_to(time, own, a as f32, b as f32), Verb::FromTo(a, b)),
            _ => {
                time = 0.0;
                (new.set(own, a as f32), Verb::To(a))
            }
        };
        self.say(format!(".{verb:?}[{time}s p{property} {name}]"));
        let what = Move { property, verb, ease: ease.clone(), backwards: false, leg: Leg::Only };
        (chain.ease(ease), Model::of(time, Deed::Move(what)))
    }

    /// A chain of one action.
    pub fn chain(&mut self, depth: u32, is_reversible: bool) -> (Chain<Rig>, Model) {
        let (kind, mut model) = (self.rng.u8(..if depth == 0 { 6 } else { 16 }), Model::empty(0.0));
        let chain = match kind {
            0..4 => return self.one_move(is_reversible),
            4 => {
                model.length = self.quarters(0..=3);
                self.say(format!(".delay({})", model.length));
                Chain::new().delay(model.length)
            }
            5 => {
                let (number, hook) = self.hook("call");
                model = Model::of(0.0, Deed::Hook(number));
                Chain::new().call(hook)
            }
            6..12 => {
                let (is_parallel, mut parts) = (kind >= 10, Vec::new());
                self.say(if is_parallel { ".parallel(" } else { ".sequence(" });
                for _ in 0..self.rng.u8(2..4) {
                    let (chain, part) = self.chain(depth - 1, is_reversible);
                    self.has_rivals |=
                        is_parallel && (0..ADDED).any(|id| model.moves(id) && part.moves(id));
                    model.add(&part, if is_parallel { 0.0 } else { model.length }, None);
                    parts.push(chain);
                    self.say(", ");
                }
                self.say(")");
                if is_parallel {
                    Chain::new().parallel(parts)
                } else {
                    Chain::new().sequence(parts)
                }
            }
            12 => {
                let ((chain, lap), count) =
                    (self.chain(depth - 1, is_reversible), self.rng.u32(..4));
                (0..count).for_each(|_| model.add(&lap, model.length, None));
                self.say(format!(".repeat({count})"));
                chain.repeat(count)
            }
            13 => {
                let (chain, forwards) = self.chain(depth - 1, true);
                model = forwards.mirrored();
                self.say(".reverse()");
                chain.reverse()
            }
            _ => {
                let chain;
                (chain, model) = self.chain(depth - 1, false);
                for item in &mut model.items {
                    if let Deed::Move(Move { leg: leg @ Leg::Only, .. }) = &mut item.deed {
                        *leg = Leg::Out(self.rng.u64(..));
                    }
                }
                model.add(&model.clone().mirrored(), model.length, None);
                self.say(".ping_pong()");
                chain.ping_pong()
            }
        };
        (chain, model)
    }

    /// Such a chain, with hooks at both its ends.
    pub fn hooked_chain(&mut self, depth: u32) -> (Chain<Rig>, Model) {
        let (chain, body) = self.chain(depth, false);
        let ((first, start), (last, complete)) = (self.hook("on_start"), self.hook("on_complete"));
        let mut model = Model::of(0.0, Deed::Hook(first));
        model.add(&body, 0.0, None);
        model.add(&Model::of(0.0, Deed::Hook(last)), body.length, None);
        (chain.on_start(start).on_complete(complete), model)
    }

    pub fn timeline(&mut self, depth: u32, is_nested: bool) -> (Timeline<Rig>, Model) {
        // The delay keeps a lap from taking no time.
        let mut timeline = Timeline::new().then(Chain::new().delay(0.25));
        let (mut model, mut last, mut label) = (Model::empty(0.25), [0.0, 0.25], 0.25);
        timeline = timeline.label("mark");
        self.say("timeline(");
        for _ in 0..self.rng.u8(1..5) {
            let (item, part) = match self.rng.u8(..if depth == 0 { 3 } else { 5 }) {
                0 => Some(self.hooked_chain(1)).map(|(chain, part)| (chain.into(), part)).unwrap(),
                1 | 2 => {
                    Some(self.chain(2, false)).map(|(chain, part)| (chain.into(), part)).unwrap()
                }
                _ => self.timeline(depth - 1, true),
            };
            let (base, time) = self.pick(&[
                (At::from(0.0), 0.0),
                (At::END, model.length),
                (At::WITH_LAST, last[0]),
                (At::AFTER_LAST, last[1]),
                (At::label("mark"), label),
            ]);
            let offset = if self.rng.bool() { self.quarters(-3..=3) } else { 0.0 };
            // What one eased part finds of another that starts with it is a matter of rounding.
            let each = self.quarters(i32::from(part.ease.is_some())..=2);
            let start = (time + offset).max(0.0);
            let (delays, targets);
            (timeline, delays, targets) = match self.rng.usize(..8) {
                0 => (
                    timeline.stagger([2, 0], Stagger::each(each), item),
                    vec![0.0, each],
                    vec![Some(2), Some(0)],
                ),
                1 => {
                    let timeline = timeline.stagger(0..3, Stagger::total(each).from_end(), item);
                    (timeline, vec![each, each / 2.0, 0.0], vec![Some(0), Some(1), Some(2)])
                }
                id @ (2 | 3) => (timeline.then(item.target(id - 2)), vec![0.0], vec![Some(id - 2)]),
                _ => (timeline.then(item), vec![0.0], vec![None]),
            };
            timeline = timeline.at(base.plus(offset));
            self.say(format!(" at {start} + {delays:?} on {targets:?}; "));
            last = [start; 2];
            for (delay, target) in delays.into_iter().zip(targets) {
                model.add(&part.renumbered(self.rng.u64(..)), start + delay, target);
                last[1] = last[1].max(start + delay + part.duration());
            }
            if self.rng.u8(..4) == 0 {
                (timeline, label) = (timeline.label("mark"), model.length);
            }
        }
        model.rate = self.pick(&[1.0, 1.0, 0.5, 2.0]);
        let mut name = "linear";
        if !(is_nested && self.mixes) {
            (model.laps, model.ping_pong) = (self.pick(&[1, 1, 2, 3]), self.rng.bool());
            model.gap = self.pick(&[0.0, 0.0, 0.25]);
            name = self.pick(&["linear", "linear", "linear", "linear", "backOut", "backIn"]);
            model.ease = (name != "linear").then(|| name.parse().unwrap());
        }
        let Model { laps, ping_pong, gap, rate, .. } = model;
        let repeat = if ping_pong { Repeat::PingPong } else { Repeat::Restart };
        self.say(format!(")[{laps} {repeat:?} gap {gap} rate {rate} {name}]"));
        (
            timeline.laps(laps, repeat).gap(gap).rate(rate as f32).ease_laps(name.parse().unwrap()),
            model,
        )
    }
}
