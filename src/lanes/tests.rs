//! Every backend's operations against plain `f32` arithmetic.

use super::{BLOCK, Backend, CacheLine, Engine, Job, Lanes, array};

#[derive(Clone, Copy)]
struct CheckOperations;

impl Job for CheckOperations {
    fn run<L: Lanes>(self, l: L) {
        let odd = [0.0, -0.0, 1.0, -1.0, 1e-40, 3.5, -1e30, f32::INFINITY, 0.1, 7e-3];
        for shift in 0..odd.len() {
            let a = CacheLine(std::array::from_fn(|lane| odd[lane % odd.len()]));
            let b = CacheLine(std::array::from_fn(|lane| odd[(lane + shift) % odd.len()]));
            let check = |lanes: fn(L, L::F, L::F) -> L::F, plain: fn(f32, f32) -> f32| {
                let mut got = CacheLine::default();
                each_part(l, |l, part| {
                    l.store(lanes(l, l.load(&a, part), l.load(&b, part)), &mut got, part)
                });
                for lane in 0..BLOCK {
                    let (got, expected) = (got.0[lane], plain(a.0[lane], b.0[lane]));
                    assert!(
                        got.to_bits() == expected.to_bits() || got.is_nan() && expected.is_nan()
                    );
                }
            };
            check(|_, a, b| (a + b) * a - b / a, |a, b| (a + b) * a - b / a);
            check(
                |l, a, b| l.floor(l.max(l.min(a * b, l.splat(9e5)), l.splat(-9e5))),
                |a, b| if (a * b).is_nan() { 9e5 } else { (a * b).clamp(-9e5, 9e5).floor() + 0.0 },
            );
            check(|l, a, b| l.min(a, b), |a, b| if a < b { a } else { b });
            check(|l, a, b| l.max(a, b), |a, b| if a > b { a } else { b });
            check(|l, a, b| l.max(a / b, b), |a, b| if a / b > b { a / b } else { b });
            check(
                |l, a, b| l.select(l.lt(a, b), l.abs(a), l.sqrt(b)),
                |a, b| if a < b { a.abs() } else { b.sqrt() },
            );
            check(
                |l, a, _| l.pow2(l.exponent(l.min(l.abs(a), l.splat(1e38)))),
                |a, _| f32::from_bits(a.abs().min(1e38).to_bits() & 0x7f80_0000),
            );
        }

        let integers: [i32; BLOCK] =
            std::array::from_fn(|lane| (lane as i32).wrapping_mul(987_654_321));
        let doubles = CacheLine(integers.map(|n| f64::from(n) * 1234.567));
        let [mut differences, mut cleared, mut quotients, mut bounded] = [CacheLine::default(); 4];
        let mut mixed = CacheLine::default();
        each_part(l, |l, part| {
            let (n, x) = (l.load_ints(&CacheLine(integers), part), l.load_doubles(&doubles, part));
            l.store(l.to_float(l.wrapping_sub(l.splat_int(i32::MAX), n)), &mut differences, part);
            l.store(l.to_float(l.where_clear(n, 6, -7)), &mut cleared, part);
            let bits = (n & l.splat_int(0xff)) | (n ^ l.splat_int(-9));
            l.store(l.to_float(bits), &mut mixed, part);
            let sum = x + l.to_double(n) * l.splat_double(0.1) - l.widen(l.load(&cleared, part));
            l.store(l.narrow(sum / l.splat_double(3.0)), &mut quotients, part);
            let within = l.min_double(l.max_double(x, l.splat_double(-0.0)), l.splat_double(1e12));
            l.store(l.narrow(within), &mut bounded, part);
        });
        assert_eq!(differences.0, integers.map(|n| i32::MAX.wrapping_sub(n) as f32));
        assert_eq!(cleared.0, integers.map(|n| if n & 6 == 0 { -7.0 } else { 0.0 }));
        assert_eq!(mixed.0, integers.map(|n| ((n & 0xff) | (n ^ -9)) as f32));
        for (lane, x) in doubles.0.into_iter().enumerate() {
            let sum = x + f64::from(integers[lane]) * 0.1 - f64::from(cleared.0[lane]);
            assert_eq!(quotients.0[lane], (sum / 3.0) as f32);
            let within = if x > 0.0 { x.min(1e12) as f32 } else { -0.0 };
            assert_eq!(bounded.0[lane].to_bits(), within.to_bits());
        }

        let mut negative = 0;
        each_part(l, |l, part| {
            negative |= l.bits(l.lt(l.load(&differences, part), l.splat(0.0))) << l.first_lane(part)
        });
        assert_eq!(
            negative,
            (0..BLOCK).map(|lane| u32::from(differences.0[lane] < 0.0) << lane).sum()
        );

        check_rows::<L, 1>(l);
        check_rows::<L, 2>(l);
        check_rows::<L, 3>(l);
        check_rows::<L, 4>(l);
    }
}

/// Hardware and libraries differ on NaN and on zeros of both signs, and `fearless_simd` promises
/// nothing for them. Equal bits on every backend need the second operand in each such case.
#[derive(Clone, Copy)]
struct CheckMinAndMax;

impl Job for CheckMinAndMax {
    fn run<L: Lanes>(self, l: L) {
        let odd = [0.0, -0.0, f32::NAN, 1.0, -2.0, 1e-40, f32::INFINITY, f32::NEG_INFINITY];
        for (a, b) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
            let [first, second] = [a, b].map(|x| std::hint::black_box(CacheLine([x; BLOCK])));
            let mut results = [CacheLine::default(); 4];
            each_part(l, |l, part| {
                let (a, b) = (l.load(&first, part), l.load(&second, part));
                let doubles = [L::min_double, L::max_double];
                let [low, high] = doubles.map(|bound| l.narrow(bound(l, l.widen(a), l.widen(b))));
                for (x, line) in [l.min(a, b), l.max(a, b), low, high].into_iter().zip(&mut results)
                {
                    l.store(x, line, part);
                }
            });
            let (low, high) = (if a < b { a } else { b }, if a > b { a } else { b });
            let expected = [("min", low), ("max", high), ("min_double", low), ("max_double", high)];
            for (line, (name, expected)) in results.iter().zip(expected) {
                for got in line.0 {
                    assert!(
                        got.to_bits() == expected.to_bits() || got.is_nan() && expected.is_nan(),
                        "{name}({a:?}, {b:?}) is {got:?}, and not {expected:?}"
                    );
                }
            }
        }
    }
}

fn each_part<L: Lanes>(l: L, mut body: impl FnMut(L, usize)) {
    l.enter(|l| (0..L::PARTS).for_each(|part| body(l, part)));
}

/// Rows go into lanes and come back as they were.
fn check_rows<L: Lanes, const D: usize>(l: L) {
    let rows: [[f32; 4]; BLOCK] =
        std::array::from_fn(|row| std::array::from_fn(|axis| (row * 4 + axis) as f32));
    let (mut packed, mut last) = ([[0.0; D]; BLOCK], CacheLine::default());
    each_part(l, |l, part| {
        let first = l.first_lane(part);
        let columns = l.transpose(|lane| rows[first + lane]);
        l.store(columns[D - 1], &mut last, part);
        l.interleave::<D>(
            array(columns[0], |axis| columns[axis]),
            packed[first..][..L::WIDTH].as_flattened_mut(),
        );
    });
    assert_eq!(last.0, rows.map(|row| row[D - 1]));
    assert_eq!(packed, rows.map(|row| std::array::from_fn(|axis| row[axis])));
}

fn on_every_backend(job: impl Job + Copy) {
    for backend in Backend::available() {
        println!("checking {backend}");
        Engine::new(backend).unwrap().run(job);
    }
    #[cfg(all(feature = "avx", target_arch = "x86_64"))]
    if let Some(avx2) = super::x86::Avx2::detect() {
        println!("checking sixteen lanes on avx2");
        job.run(avx2.doubled());
    }
}

#[test]
fn every_backend_computes_what_plain_arithmetic_does() {
    on_every_backend(CheckOperations);
}

#[test]
fn min_and_max_give_their_second_operand_for_nan_and_for_zeros_on_every_backend() {
    on_every_backend(CheckMinAndMax);
}
