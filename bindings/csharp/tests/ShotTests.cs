using System;
using System.Numerics;
using Tweenswarm;
using static Checks;

static class ShotTests
{
    static ShotDef<Vector2> Bullet => new ShotDef<Vector2> { Speed = 10 };

    static TargetDef<Vector2> Ball(ulong id, float x) =>
        new TargetDef<Vector2> { Id = id, Center = At(x, 0), Radius = 1 };

    public static void AShotIsSteered()
    {
        using (var pool = new Shots<Vector2>())
        {
            var handles = new Handle[2];
            pool.Reserve(2, Bullet);
            var aimed = new ShotDef<Vector2> { From = At(1, 1), AimedAt = At(4, 5), Speed = 5 };
            pool.Spawn(new[] { Bullet, aimed }, handles);
            var shot = handles[1];
            Near(pool.Velocity(shot), 3, 4);
            True(pool.Bounce(shot, At(0, -1), 0.5f));
            Near(pool.OwnVelocity(shot), 3, -2);
            Equal(pool.SetVelocity(handles, new[] { At(0, 1), At(2, 0) }), 2);
            Refused(() => pool.SetVelocity(handles, new Vector2[1]), Status.Incompatible, "2 handles");
            Near(pool.Predict(shot, 1), 3, 1);
            True(pool.SetMotion(shot, new ShotDef<Vector2> { Acceleration = 2 }));
            Near(pool.Predict(shot, 1), 4, 1);

            True(pool.SetVelocity(handles[0], At(-20, 0)));
            pool.SetBounds(At(-10, -10), At(10, 10));
            var left = pool.Step(1)[0];
            Equal((left.Kind, left.Handle, left.Direction), (EventKind.LeftBounds, handles[0], At(-1, 0)));
        }
    }

    public static void ATagIsKeptUnlessAnotherIsSet()
    {
        using (var pool = new Shots<Vector2>())
        {
            var shot = pool.Spawn(new ShotDef<Vector2> { Tag = 7 });
            Equal((pool.SetMotion(shot, Bullet), pool.InfoOf(shot).Value.Tag), (true, 7ul));
            Equal((pool.SetMotion(shot, new ShotDef<Vector2> { Tag = 9 }), pool.InfoOf(shot).Value.Tag), (true, 9ul));
        }
    }

    public static void APlaceIsAPointAnAnchorOrNowhere()
    {
        using (var pool = new Shots<Vector2>())
        {
            var def = new ShotDef<Vector2> { Speed = 1, From = At(0, 5), AimedAt = pool.AddAnchor(At(0, 9)) };
            Equal((def.From.Point.Value, def.From.Anchor, def.AimedAt.Point), (At(0, 5), Anchor.None, (Vector2?)null));
            Near(pool.Velocity(pool.Spawn(def)), 0, 1);
            def.AimedAt = default(Place<Vector2>);
            Near(pool.Velocity(pool.Spawn(def)), 1, 0);
        }
    }

    public static void AnEmitterFiresFromAnAnchor()
    {
        using (var pool = new Shots<Vector2>())
        {
            var boss = pool.AddAnchor(At(0, 0));
            var marker = new ShotDef<Vector2> { ReportStart = true };
            var emitter = pool.Emit(new PatternDef<Vector2> { Shot = marker, From = boss, Delay = 0.5, Every = 1 });
            True(pool.MoveAnchor(boss, At(8, 0)));
            Near(pool.Step(1)[0].Value, 4, 0);
            True(pool.TeleportAnchor(boss, At(0, 6)));
            Near(pool.AnchorPosition(boss), 0, 6);
            Near(pool.Step(1)[0].Value, 0, 6);

            True(pool.PauseEmitter(emitter));
            Equal(pool.Step(1).Length, 0);
            True(pool.ResumeEmitter(emitter) && pool.MoveEmitter(emitter, pool.AddAnchor(At(7, 7))));
            True(pool.RemoveAnchor(boss) && !pool.RemoveAnchor(boss) && pool.AnchorPosition(boss) == null);
            Near(pool.Step(1)[0].Value, 7, 7);
            True(pool.HasEmitter(emitter) && pool.StopEmitter(emitter));
            True(!pool.HasEmitter(emitter) && !pool.StopEmitter(emitter));
        }
    }

    public static void APatternFiresTweensAndFollowers()
    {
        using (var tweens = new Tweens<Vector2>())
        using (var followers = new Followers<Vector2>())
        using (var line = new Path<Vector2>(new PathDef<Vector2> { Points = new[] { At(0, 0), At(8, 0) } }))
        {
            tweens.Emit(new PatternDef<Vector2>
            {
                Heading = At(0, 1),
                Tween =
                new TweenDef<Vector2> { To = At(4, 0) }
            });
            Near(tweens.Step(1.5)[0].Value, 0, 4);
            followers.Emit(new PatternDef<Vector2>
            {
                From = At(1, 1),
                Follower =
                new FollowerDef<Vector2> { Path = line }
            });
            Near(followers.Step(1.5)[0].Value, 9, 1);
        }
    }

    public static void APlanTurnsAndSplitsWithItsPayload()
    {
        using (var pool = new Shots<Vector2>(payloads: true))
        using (var plan = new Plan<Vector2>(new ShotDef<Vector2> { Speed = 10, Duration = 1 }))
        {
            plan.Then(new ShotDef<Vector2> { Heading = At(0, 1), Duration = 1 })
                .Split(new PatternDef<Vector2> { Count = 2, Shot = new ShotDef<Vector2>() });
            var shell = pool.Spawn(new ShotDef<Vector2> { Plan = plan, Payload = Payload.Of(7) });
            Equal(pool.PayloadOf(shell).Value.As<int>(), 7);
            True(pool.Info.HasPayloads && pool.SetPayload(shell, Payload.Of(new Vector4(1, 2, 3, 4))));
            pool.Step(2.5);

            Vector2[] values = new Vector2[2], velocities = new Vector2[2];
            var (ages, payloads) = (new float[2], new Payload[2]);
            var outputs =
                new SampleDef<Vector2> { Values = values, Velocities = velocities, Ages = ages, Payloads = payloads };
            Equal(pool.Sample(outputs), 2);
            Near(values[0] + values[1], 20, 20);
            Near(velocities[0].Length(), 10);
            Near(ages[0], 0.5);
            Equal(payloads[1].As<Vector4>(), new Vector4(1, 2, 3, 4));
            Throws<NotSupportedException>(() => Payload.Of(Matrix4x4.Identity));
        }
    }

    public static void APlanCanFollowItself()
    {
        using (var pool = new Shots<Vector2>())
        using (var plan = new Plan<Vector2>(new ShotDef<Vector2> { Speed = 10, Duration = 1 }))
        {
            var whole = new ShotDef<Vector2> { Plan = plan };
            plan.Then(whole);
            pool.Spawn(whole);
            Near(pool.Step(3)[0].Value, 20, 0);
        }
    }

    public static void AShotGrazesPiercesAndEnds()
    {
        using (var pool = new Shots<Vector2>())
        {
            pool.SetDefaultHitbox(new Hitbox(1) { Pierce = 1 });
            pool.SetHitTolerance(0.1f);
            var shot = pool.Spawn(Bullet);
            var grazed = new TargetDef<Vector2> { Id = 3, Center = At(2, 5), Graze = 4.5f };
            var hits = pool.StepAgainst(1, new[] { Ball(1, 4), Ball(2, 8), grazed }).ToArray();
            Array.Sort(hits, (one, other) => one.Target.CompareTo(other.Target));
            Equal((hits.Length, hits[0].IsLast, hits[1].IsLast, hits[2].IsGraze), (3, false, true, true));
            Near(hits[1].Time, 0.6);
            Near(hits[1].Point, 7, 0);
            Near(hits[1].Normal, -1, 0);
            Equal((pool.Events[0].Kind, pool.Events[0].Handle, pool.Hits.Length), (EventKind.Hit, shot, 3));
            pool.Step(1);
            Equal((pool.Events.Length, pool.Hits.Length), (0, 0));
        }
    }

    public static void AHitboxSaysWhatAHitDoes()
    {
        using (var pool = new Shots<Vector2>())
        {
            var mine = pool.Spawn(new ShotDef<Vector2> { Hitbox = new Hitbox(2) { Pierce = 9 } });
            Func<int> hits = () => pool.StepAgainst(1, new[] { Ball(1, 2) }).Length;
            Equal((pool.HitboxOf(mine).Value.Radius, hits(), hits()), (2f, 1, 0));
            Equal((pool.ForgetHits(mine), hits()), (true, 1));
            Equal((pool.SetHitbox(mine, new Hitbox(2) { OnlyReport = true }), hits(), hits()), (true, 1, 1));
            Equal((pool.SetHitbox(mine, new Hitbox(2) { Layers = 0 }), hits()), (true, 0));
            Equal((pool.HitboxOf(mine).Value.Layers, default(Hitbox).Layers), (0u, Library.AllLayers));

            pool.SetDefaultHitbox(new Hitbox(5));
            var point = pool.Spawn(new ShotDef<Vector2> { Hitbox = new Hitbox { Radius = 0 } });
            Equal(pool.HitboxOf(point).Value.Radius, 0f);
        }
    }

    public static void AnotherPoolCanBeTheTargets()
    {
        using (var shots = new Shots<Vector2>())
        using (var enemies = new Tweens<Vector2>())
        {
            enemies.SetId(1);
            var enemy = enemies.Spawn(new TweenDef<Vector2> { From = At(3, 0), To = At(3, 0), Hitbox = new Hitbox(1) });
            shots.Spawn(Bullet);
            enemies.Step(0.5);
            var targets = new[] { new TargetDef<Vector2> { Shape = TargetShape.Pool, Pool = enemies } };
            Equal((Handle)shots.StepAgainst(0.5, targets)[0].Target, enemy);
            Refused(() => enemies.StepAgainst(0.5, targets), Status.Incompatible, "pool");
            enemies.Dispose();
            Throws<ObjectDisposedException>(() => shots.StepAgainst(0.5, targets));
        }
    }

    public static void AnIndexFindsAlongABeam()
    {
        using (var pool = new Shots<Vector2>())
        using (var index = pool.WriteIndex())
        {
            foreach (uint x in new[] { 9u, 3u, 6u })
                pool.Spawn(new ShotDef<Vector2> { From = At(x, 0), Tag = x, Hitbox = new Hitbox(1) });
            var beam = new QueryDef<Vector2> { Find = Find.Along, To = At(7, 0) };
            var found = new Found<Vector2>[3];
            Equal(index.Find(beam, found), 0);
            pool.WriteIndex(index);
            Equal(index.Find(beam, found), 2);
            Equal((found[1].Tag, found[1].Value, found[1].Along, found[1].Hitbox.Radius), (6ul, At(6, 0), 5f, 1f));
            Refused(() => index.Find(beam, new Found<Vector2>[1]), Status.ShortBuffer, "");
        }
    }
}
