// Fires a boss's patterns at a player in 2D, and a battery's at a convoy in 3D, and prints what came of each.
// bindings/c/examples/barrage.rs makes the same calls in Rust, and prints the same.

using System;
using System.Numerics;
using Tweenswarm;

static class Barrage
{
    const int Frames = 180, Trucks = 8;
    const double Frame = 1.0 / 60.0;

    // A spinning ring of petals that slow to a stop, and each split into darts that fly at the player.
    static void EmitPetals(Shots<Vector2> pool, Anchor boss, Anchor player)
    {
        var petal = new ShotDef<Vector2> { Speed = 260, Acceleration = -260, MinSpeed = 0, Duration = 1 };
        var dart = new ShotDef<Vector2> { Speed = 300, WaveFrequency = 2, WaveAmplitude = 6 };
        using (var plan = new Plan<Vector2>(petal))
        {
            plan.Split(new PatternDef<Vector2>
            {
                Shot = dart,
                Figure = Figure.Fan,
                Count = 3,
                Spread = 0.4f,
                AimedAt = player,
            });
            var planned = new ShotDef<Vector2> { Plan = plan, Payload = Payload.Of(1) };
            pool.Emit(new PatternDef<Vector2> { Shot = planned, Count = 12, Every = 0.25, Spin = 0.13f, From = boss });
        }
    }

    // Three scattered salvos of missiles.
    static void EmitMissiles(Shots<Vector2> pool, Anchor boss, Anchor player)
    {
        var missile = new ShotDef<Vector2>
        {
            Speed = 320,
            Homing = player,
            TurnLimit = 2,
            Hitbox = new Hitbox(6),
            Payload = Payload.Of(10),
        };
        pool.Emit(new PatternDef<Vector2>
        {
            Shot = missile,
            Count = 4,
            Angle = 1.5f,
            Scatter = 0.5f,
            Seed = 7,
            Every = 0.5,
            Bursts = 3,
            From = boss,
        });
    }

    static void FightTheBoss()
    {
        // A shot's payload is the damage that it does.
        using (var pool = new Shots<Vector2>(payloads: true))
        {
            pool.SetBounds(Vector2.Zero, new Vector2(1280, 720));
            pool.SetDefaultHitbox(new Hitbox(2));
            Vector2 at = new Vector2(600, 600), moved = new Vector2(0.5f, 0);
            Anchor boss = pool.AddAnchor(new Vector2(640, 200)), player = pool.AddAnchor(at);
            EmitPetals(pool, boss, player);
            EmitMissiles(pool, boss, player);

            var ships = new[] { new TargetDef<Vector2> { Radius = 20, Graze = 50, MovedBy = moved } };
            int struck = 0, grazed = 0, damage = 0;
            for (int frame = 0; frame < Frames; frame++)
            {
                at += moved;
                ships[0].Center = at;
                pool.MoveAnchor(player, at);
                foreach (var hit in pool.StepAgainst(Frame, ships))
                {
                    if (hit.IsGraze)
                    {
                        grazed++;
                    }
                    else
                    {
                        struck++;
                        damage += hit.Payload.As<int>();
                    }
                }
            }
            Console.WriteLine($"boss: {struck} hits, {grazed} grazes, {damage} damage, checksum {pool.Checksum():x16}");
        }
    }

    static void StartTheConvoy(Followers<Vector3> convoy)
    {
        var corners = new[] { new Vector3(400, -200, 0), new Vector3(400, 0, 0), new Vector3(500, 200, 0) };
        var outline = new PathDef<Vector3> { Shape = PathShape.Polyline, Points = corners, CornerRadius = 50 };
        using (var road = new Path<Vector3>(outline))
        {
            var truck = new FollowerDef<Vector3> { Path = road, Speed = 60, Hitbox = new Hitbox(15) };
            for (truck.Tag = 0; truck.Tag < Trucks; truck.Tag++)
            {
                truck.StartAt = 30 * truck.Tag;
                convoy.Spawn(truck);
            }
        }
    }

    static ulong Leader(Followers<Vector3> convoy)
    {
        var query = new QueryDef<Vector3> { Find = Find.NearestEnd, Center = new Vector3(400, 0, 0), Radius = 80 };
        var found = new Found<Vector3>[1];
        using (var index = convoy.WriteIndex()) return index.Find(query, found) > 0 ? found[0].Tag : Trucks;
    }

    static void ShellTheConvoy()
    {
        using (var convoy = new Followers<Vector3>())
        using (var shells = new Tweens<Vector3>())
        {
            StartTheConvoy(convoy);
            var arc = new TweenDef<Vector3>
            {
                Shape = Shape.Quadratic,
                Control = new Vector3(200, 60, 0),
                To = new Vector3(450, 0, 0),
            };
            shells.Emit(new PatternDef<Vector3>
            {
                Tween = arc,
                Figure = Figure.Cone,
                Count = 6,
                Spread = 0.1f,
                Every = 0.1,
                Spin = 0.3f,
                AimedAt = new Vector3(400, -50, 0),
            });

            var trucks = new[] { new TargetDef<Vector3> { Shape = TargetShape.Pool, Pool = convoy } };
            int struck = 0;
            for (int frame = 0; frame < Frames; frame++)
            {
                convoy.Step(Frame);
                foreach (var hit in shells.StepAgainst(Frame, trucks)) convoy.Slow((Handle)hit.Target, 0.8f, 0.5);
                struck += shells.Hits.Length;
            }
            string checksums = $"{convoy.Checksum():x16} {shells.Checksum():x16}";
            Console.WriteLine($"convoy: {struck} hits, truck {Leader(convoy)} leads, checksums {checksums}");
        }
    }

    static void Main()
    {
        FightTheBoss();
        ShellTheConvoy();
    }
}
