// Runs every public static method of each class whose name ends in "Tests".

using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Reflection;
using Tweenswarm;

static class Checks
{
    public static void Equal<T>(T found, T expected)
    {
        if (!EqualityComparer<T>.Default.Equals(found, expected))
            throw new Exception($"found {found}, but expected {expected}");
    }

    public static void True(bool found) => Equal(found, true);

    public static void Near(double? found, double expected)
    {
        if (!(Math.Abs(found.Value - expected) < 1e-3)) throw new Exception($"found {found}, but expected {expected}");
    }

    public static void Near(Vector2? found, double x, double y)
    {
        Near(found.Value.X, x);
        Near(found.Value.Y, y);
    }

    public static TException Throws<TException>(Action action) where TException : Exception
    {
        try
        {
            action();
        }
        catch (TException thrown)
        {
            return thrown;
        }
        throw new Exception($"expected {typeof(TException).Name}, but nothing was thrown");
    }

    public static void Refused(Action action, Status status, string words)
    {
        var refusal = Throws<TweenswarmException>(action);
        Equal(refusal.Status, status);
        if (!refusal.Message.Contains(words)) throw new Exception($"\"{refusal.Message}\" lacks \"{words}\"");
    }

    public static Vector2 At(float x, float y) => new Vector2(x, y);

    static int Main()
    {
        var classes = typeof(Checks).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests"));
        int passed = 0, failed = 0;
        foreach (var test in classes.SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)))
        {
            try
            {
                test.Invoke(null, null);
                passed++;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"{test.Name}: {failure.InnerException}");
                failed++;
            }
        }
        Console.WriteLine($"{passed} passed, {failed} failed");
        return failed == 0 && passed > 0 ? 0 : 1;
    }
}
