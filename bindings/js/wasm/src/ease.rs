//! Making and sampling eases.

use tweenswarm::Ease;

use crate::host::{Objects, Outcome, call};
use crate::memory::growing_call;

// SAFETY: the import takes and returns a plain number. It catches what the user's function throws,
// so nothing unwinds through Rust's frames.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn custom_ease(t: f64) -> f64;
}

impl Objects {
    /// A negative id is the linear ease.
    pub fn ease(&mut self, id: isize) -> Outcome<Ease> {
        usize::try_from(id).map_or(Ok(Ease::LINEAR), |id| self.get::<Ease>(id).cloned())
    }
}

#[unsafe(no_mangle)]
extern "C" fn ease_parse() -> f64 {
    growing_call(|host| {
        let [name] = host.columns();
        Ok(host.objects.add(name.text().parse::<Ease>()?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn ease_bake() -> f64 {
    // Outside `call`, because the user's function may itself use the module.
    let baked = Ease::from_fn(|t| custom_ease(t));
    growing_call(|host| Ok(host.objects.add(baked?)))
}

#[unsafe(no_mangle)]
extern "C" fn ease_spring(duration: f64, bounce: f32) -> f64 {
    growing_call(|host| Ok(host.objects.add(Ease::spring(duration, bounce)?)))
}

#[unsafe(no_mangle)]
extern "C" fn ease_sample(id: usize, t: f32) -> f64 {
    call(|host| Ok(host.objects.get::<Ease>(id)?.sample(t).into()))
}
