// Flies a volley of bullets, walks creeps along a route, and prints what came of each.
// bindings/c/examples/volley.rs makes the same calls in Rust, and prints the same.

using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Tweenswarm;

static class Volley
{
    const int Bullets = 600, Creeps = 40, Frames = 90;
    const double Frame = 1.0 / 60.0;

    [StructLayout(LayoutKind.Sequential)]
    struct Instance
    {
        public Vector3 Position;
        public float Fraction;
    }

    // Stands in for drawing. The pool's checksum covers its state, and this covers its output.
    static ulong Draw<TRow>(ulong hash, TRow[] rows, int count) where TRow : struct
    {
        foreach (uint word in MemoryMarshal.Cast<TRow, uint>(rows.AsSpan(0, count)))
            hash = unchecked(hash * 1000003 + word);
        return hash;
    }

    static void Report(string name, ulong checksum, int events, ulong drawn) =>
        Console.WriteLine($"{name}: {events} events, checksum {checksum:x16}, drawn {drawn:x16}");

    static TweenDef<Vector3> Bullet(ulong tag, double delay, Ease ease) => new TweenDef<Vector3>
    {
        Shape = Shape.Quadratic,
        Control = new Vector3(300, tag % 25 * 40f - 480, tag / 25 * 40f - 480),
        To = new Vector3(1000, tag % 3 * 260f - 260, 0),
        Ease = ease,
        Delay = delay,
        Tag = tag,
    };

    static void FlyTheVolley()
    {
        using (var pool = new Tweens<Vector3>())
        using (var ease = Ease.Parse("quad-out"))
        {
            var volley = new TweenDef<Vector3>[Bullets];
            for (uint tag = 0; tag < Bullets; tag++) volley[tag] = Bullet(tag, (double)tag / Bullets, ease);
            pool.Spawn(volley);

            var instances = new Instance[Bullets];
            var sample = new SampleDef<Vector3>
            {
                Values = Rows<Vector3>.Field(instances, 0),
                Fractions = Rows<float>.Field(instances, 12),
            };
            int hits = 0;
            ulong drawn = 0;
            for (int frame = 0; frame < Frames; frame++)
            {
                var events = pool.Step(Frame);
                foreach (var hit in events) pool.Spawn(Bullet(hit.Tag, -hit.LeftOver, ease));
                hits += events.Length;
                drawn = Draw(drawn, instances, pool.Sample(sample));
            }
            Report("volley", pool.Checksum(), hits, drawn);
        }
    }

    static void WalkTheRoute()
    {
        var corners = new[]
        {
            new Vector2(100, -40), new Vector2(550, 250), new Vector2(200, 650), new Vector2(900, 700),
        };
        using (var route = new Path<Vector2>(new PathDef<Vector2> { Points = corners, Marks = new[] { 300f } }))
        using (var pool = new Followers<Vector2>())
        {
            var creep = new FollowerDef<Vector2> { Path = route, ReportMarks = true };
            for (creep.Tag = 0; creep.Tag < Creeps; creep.Tag++)
            {
                creep.Speed = 200 + 10 * creep.Tag;
                creep.Offset = creep.Tag % 2 == 1 ? 12 : -12;
                pool.Spawn(creep);
            }

            var positions = new Vector2[Creeps];
            int passed = 0;
            ulong drawn = 0;
            for (int frame = 0; frame < Frames; frame++)
            {
                var events = pool.Step(Frame);
                foreach (var happened in events)
                    if (happened.Kind == EventKind.Passed) pool.SetSpeed(happened.Handle, 80);
                passed += events.Length;
                drawn = Draw(drawn, positions, pool.Sample(positions));
            }
            Report("route", pool.Checksum(), passed, drawn);
        }
    }

    static void Main()
    {
        FlyTheVolley();
        WalkTheRoute();
    }
}
