using System;
using System.Numerics;
using Tweenswarm;
using static Checks;

static class TweenTests
{
    static TweenDef<Vector2> Line => new TweenDef<Vector2> { To = At(0, 100), Duration = 4, Tag = 7 };

    public static void TheLibraryIsOfThisVersion()
    {
        Equal(Library.NativeVersion, Library.Version);
        Equal(new TweenDef<float>().Duration, Library.Unset);
        Equal(new TweenDef<float>().Laps, 1u);
        Refused(() => Library.StartThreads(0), Status.OutOfRange, "threads");
    }

    public static void ATweenIsReadAndSteered()
    {
        using (var pool = new Tweens<Vector2>())
        {
            var tween = pool.Spawn(Line);
            pool.Step(1);
            Near(pool.Value(tween), 0, 25);
            Near(pool.Predict(tween, 2), 0, 75);
            Near(pool.Direction(tween), 0, 1);
            Near(pool.Angle(tween), Math.PI / 2);

            True(pool.Seek(tween, 3) && pool.SetRate(tween, -2) && pool.SetTag(tween, 9) && pool.Pause(tween));
            var info = pool.InfoOf(tween).Value;
            True(info.HasStarted && info.IsPaused && info.IsHeadingBack);
            Equal((info.Tag, info.Elapsed, info.Total), (9ul, 3.0, 4.0));
            Equal(pool.Rate(tween), -2);
            True(pool.Resume(tween));
            pool.Step(0.5);
            Near(pool.Value(tween), 0, 50);

            True(pool.SetRate(tween, 1) && pool.Restart(tween) && pool.SetEnd(tween, At(40, 0)));
            Near(pool.Predict(tween, 4), 40, 0);
            Equal(pool.SetEnd(new[] { tween, Handle.None }, At(80, 0)), 1);
            Near(pool.Predict(tween, 4), 80, 0);
            True(pool.Retarget(tween, At(6, 8), 2));
            pool.Step(1);
            Near(pool.Stop(tween), 3, 4);
            Near(pool.Finish(pool.Spawn(Line)), 0, 100);
        }
    }

    public static void AStaleHandleGivesFalseOrNull()
    {
        using (var pool = new Tweens<Vector2>())
        {
            var tween = pool.Spawn(Line);
            True(pool.Contains(tween) && pool.Remove(tween));
            True(!pool.Contains(tween) && !pool.Remove(tween) && !pool.Pause(tween));
            True(pool.Value(tween) == null && pool.InfoOf(tween) == null && pool.Finish(Handle.None) == null);
        }
    }

    public static void FlagsChooseTheEvents()
    {
        using (var pool = new Tweens<float>())
        {
            var def = new TweenDef<float> { To = 5, Delay = 1, Laps = 2, Repeat = Repeat.PingPong, Tag = 3 };
            def.ReportStart = def.ReportLaps = def.Hold = def.ConstantSpeed = true;
            def.ConstantSpeed = false;
            var tween = pool.Spawn(def);
            var started = pool.Step(1.25)[0];
            Equal((started.Kind, started.Handle, started.Tag, started.LeftOver), (EventKind.Started, tween, 3ul, 0.25));
            var looped = pool.Step(1)[0];
            Equal((looped.Kind, looped.Value, looped.IsHeadingBack), (EventKind.Looped, 5f, true));
            Equal(pool.Step(1)[0].Kind, EventKind.Arrived);
        }
    }

    public static void APoolKeepsTimeAndRollsBack()
    {
        using (var pool = new Tweens<Vector2>())
        {
            pool.Reserve(3, Line);
            pool.SetBackend(Backend.Scalar);
            var handles = new Handle[3];
            pool.Spawn(new[] { Line, Line, new TweenDef<Vector2> { Laps = Library.Endless } }, handles);
            pool.SetTimeScale(2);
            pool.PauseClock();
            True(pool.Info.IsClockPaused);
            pool.ResumeClock();
            using (var snapshot = pool.Save())
            {
                pool.Step(1);
                Equal((pool.Info.Time, pool.Info.Backend), (2.0, Backend.Scalar));
                pool.Save(snapshot);
                ulong checksum = pool.Checksum();

                var found = new Handle[3];
                Equal(pool.FindWithin(At(0, 50), 1, found), 2);
                Equal((pool.FindOutside(At(-1, 40), At(1, 60), found), found[0]), (1, handles[2]));
                Equal(pool.Remove(new[] { handles[0], Handle.None }), 1);
                Equal(pool.RemoveTagged(7), 1);
                pool.Clear();
                pool.ShrinkToFit();
                True(pool.Count == 0 && pool.Checksum() != checksum);
                pool.Restore(snapshot);
                Equal((pool.Count, pool.Checksum()), (3, checksum));
            }
        }
    }

    public static void EachOutputGoesToItsOwnArray()
    {
        using (var pool = new Tweens<Vector2>())
        {
            var tween = pool.Spawn(Line);
            Vector2[] values = new Vector2[1], directions = new Vector2[1];
            float[] angles = new float[1], fractions = new float[1];
            var (tags, handles) = (new ulong[1], new Handle[1]);
            pool.Sample(new SampleDef<Vector2>
            {
                At = 1,
                Values = values,
                Directions = directions,
                Angles = angles,
                Fractions = fractions,
                Tags = tags,
                Handles = handles,
            });
            Equal((values[0], directions[0], fractions[0]), (At(0, 25), At(0, 1), 0.25f));
            Equal((tags[0], handles[0]), (7ul, tween));
            Near(angles[0], Math.PI / 2);
        }
    }

    static Quaternion Turn(float angle) => Quaternion.CreateFromAxisAngle(Vector3.UnitZ, angle);

    public static void RotationsAndTransformsAgreeWithSystemNumerics()
    {
        using (var pool = new Tweens<Quaternion>())
        {
            var tween = pool.Spawn(new TweenDef<Quaternion> { From = Quaternion.Identity, To = Turn(2) });
            Near(Quaternion.Dot(pool.Predict(tween, 0.25).Value, Turn(0.5f)), 1);
        }
        using (var pool = new Tweens<Trs>())
        {
            var placed = new Trs(new Vector3(1, 2, 3), Turn(1), new Vector3(4, 5, 6));
            pool.Spawn(new TweenDef<Trs> { From = placed, To = placed });
            var matrices = new Matrix4x4[1];
            pool.Sample(new SampleDef<Trs> { Matrices = matrices });
            var expected = Vector3.Transform(placed.Scale, placed.Rotation) + placed.Translation;
            Near(Vector3.Distance(Vector3.Transform(Vector3.One, matrices[0]), expected), 0);
        }
    }

    static void Gives(Ease ease, float t, double expected)
    {
        using (ease) Near(ease.Sample(t), expected);
    }

    public static void EasesFollowTheirFormulas()
    {
        Gives(Ease.Back(EaseMode.In, 2), 0.5f, 3 * 0.125 - 2 * 0.25);
        Gives(Ease.Elastic(EaseMode.Out, 0.4f), 0.2f, 1.25);
        Gives(Ease.Power(EaseMode.Out, 3), 0.5f, 0.875);
        Gives(Ease.CubicBezier(1 / 3f, 0, 2 / 3f, 1), 0.25f, 0.15625);
        Gives(Ease.Steps(4, Jump.Start), 0.3f, 0.5);
        using (var square = Ease.Parse("quad-in"))
            Gives(Ease.FromFunction(t => t * square.Sample((float)t), 1e-4), 0.5f, 0.125);
    }

    public static void ASpringHasAVelocity()
    {
        // Both are critically damped at 2 radians a second, so the speed is 4 t exp(-2 t).
        foreach (var spring in new[] { Ease.Spring(Math.PI, 0), Ease.DampedSpring(4, 4) })
        {
            using (spring)
            using (var pool = new Tweens<float>())
            {
                var tween = pool.Spawn(new TweenDef<float> { To = 1, Ease = spring });
                pool.Step(0.5);
                Near(pool.SpringVelocity(tween), 2 / Math.E);
                Near(pool.InfoOf(tween).Value.Total, spring.Duration);
            }
        }
    }

    public static void ACurveIsATrackOrAnEase()
    {
        var keys = new[] { new CurveKey(1, 0) { HasTangents = true, Leaving = 3 }, new CurveKey(3, 2) };
        using (var curve = new Curve(new CurveDef { Keys = keys }))
        using (var ease = Ease.FromCurve(curve))
        using (var pool = new Tweens<float>())
        {
            Near(curve.Sample(2), 1.75);
            Near(curve.Slope(1), 3);
            Near(ease.Sample(0.5f), 1.75);
            var track = pool.Spawn(new TweenDef<float> { Shape = Shape.Track, Curve = curve });
            True(pool.SetCurveTime(track, 2));
            Near(pool.CurveTime(track), 2);
            Near(pool.Value(track), 1.75);
        }
    }

    public static void ColoursAreConvertedInPlace()
    {
        var colors = new[] { Vector4.Zero, new Vector4(0.5f, 1, 0, 0.5f) };
        Library.ConvertColors<Vector4>(colors, ColorModel.Srgb, ColorModel.Linear);
        Near(colors[1].X, Math.Pow(0.555 / 1.055, 2.4));
        Equal(colors[1].W, 0.5f);
    }
}
