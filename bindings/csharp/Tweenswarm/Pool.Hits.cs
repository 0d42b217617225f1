using System;
using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    // What the entities of a 2D or 3D pool of any kind touch.
    public abstract unsafe partial class Pool<T>
    {
        /// <summary>What was touched in the latest step, in row order. The next step overwrites these.</summary>
        public ReadOnlySpan<Hit<T>> Hits => new ReadOnlySpan<Hit<T>>(hits, 0, hitCount);

        /// <summary>
        /// A step that also follows each entity along its true curve, and returns the Hits. Move your own objects
        /// first. If it throws with TooManyHits, the step is complete, and there are Events and Hits to read.
        /// </summary>
        public ReadOnlySpan<Hit<T>> StepAgainst(double dt, ReadOnlySpan<TargetDef<T>> targets)
        {
            using (var call = Call.Begin())
            {
                void* pool = call.Change(this);
                var raw = (TwsTargetDef*)call.Allocate(targets.Length, sizeof(TwsTargetDef));
                for (int i = 0; i < targets.Length; i++) raw[i] = targets[i].ToNative(call);

                TwsEvent* firstEvent;
                TwsHit* firstHit;
                UIntPtr newEvents, newHits;
                var status = tws_pool_step_against(
                    pool, dt, raw, (UIntPtr)targets.Length,
                    &firstEvent, &newEvents, (UIntPtr)sizeof(TwsEvent), &firstHit, &newHits, (UIntPtr)sizeof(TwsHit));
                if (status == Status.Ok || status == Status.TooManyHits)
                {
                    eventCount = Keep(firstEvent, newEvents, ref events);
                    hitCount = Keep(firstHit, newHits, ref hits);
                }
                Check(status);
                return Hits;
            }
        }

        /// <summary>How far from its true curve an entity may be taken to be. It starts as 0.01.</summary>
        public void SetHitTolerance(float distance)
        {
            using (var call = Call.Begin()) Check(tws_pool_set_hit_tolerance(call.Change(this), distance));
        }

        /// <summary>The hitbox of every entity that has none of its own. It starts as a point.</summary>
        public void SetDefaultHitbox(Hitbox hitbox)
        {
            using (var call = Call.Begin()) Check(tws_pool_set_default_hitbox(call.Change(this), &hitbox.raw));
        }

        /// <summary>Its own hitbox, or else the pool's.</summary>
        public Hitbox? HitboxOf(Handle handle)
        {
            TwsHitbox raw;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_hitbox(call.Read(this), handle, &raw))) return null;
            return new Hitbox { raw = raw };
        }

        /// <summary>Gives it a hitbox of its own. It remembers what it has pierced and grazed.</summary>
        public bool SetHitbox(Handle handle, Hitbox hitbox)
        {
            using (var call = Call.Begin())
                return IsLive(tws_entity_set_hitbox(call.Change(this), handle, &hitbox.raw));
        }

        /// <summary>Has it forget what it has pierced and grazed, so that it can hit those again.</summary>
        public bool ForgetHits(Handle handle)
        {
            using (var call = Call.Begin()) return IsLive(tws_entity_forget_hits(call.Change(this), handle));
        }

        /// <summary>A new index of the entities as they are now, for many questions of one frame.</summary>
        public Index<T> WriteIndex() => new Index<T>(this);

        /// <summary>Overwrites an index of the same kind of pool, and reuses its memory.</summary>
        public void WriteIndex(Index<T> into)
        {
            using (var call = Call.Begin()) Check(tws_pool_write_index(call.Read(this), call.Change(into)));
        }
    }

    /// <summary>Describes something to hit, where it is as the step ends. A new one is a ball.</summary>
    public partial struct TargetDef<T> { }

    /// <summary>An entity's touch of a target during a step.</summary>
    public partial struct Hit<T>
    {
        /// <summary>It only came within the target's Graze.</summary>
        public bool IsGraze => Has(TWS_HIT_GRAZE);

        /// <summary>The hit ended the entity. The step has an event for each of these, in the same order.</summary>
        public bool IsLast => Has(TWS_HIT_LAST);
    }
}
