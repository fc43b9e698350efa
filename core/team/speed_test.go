package team_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

func newAgents(count int, configure func(i int, a *agent)) []*agent {
	agents := make([]*agent, count)
	for i := range agents {
		agents[i] = &agent{Name: fmt.Sprint("Agent ", i)}
		configure(i, agents[i])
	}
	return agents
}

// awaitStatus waits until a run stops working.
func awaitStatus(r *team.Run) team.Status {
	status, changed := r.WatchStatus()
	for status.State.Active() {
		<-changed
		status, changed = r.WatchStatus()
	}
	return status
}

func (f *fixture) finish(r *team.Run, steps int) {
	awaitStatus(r)

	view := r.View()
	if view.State != "completed" || len(view.Steps) != steps {
		f.Fatalf("%s with %d steps: %.300q", view.State, len(view.Steps), strings.Join(view.DescribeMissing(), "; "))
	}
}

// BenchmarkSpecialists has each work for a second, from the plan to the last result, over a real store.
func BenchmarkSpecialists(b *testing.B) {
	for _, count := range []int{1, 50, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			f := newFixture(b, newAgents(count, func(_ int, a *agent) {
				a.Input = object(city)
				a.Turns = turns{teamtest.Says("Done").After(time.Second)}
			})...)

			for b.Loop() {
				f.finish(f.start("", `{"city":"Oslo"}`), count)
			}
		})
	}
}

// chainedAgents has each agent require what the next one makes.
func chainedAgents(count int) []*agent {
	return newAgents(count, func(i int, a *agent) {
		a.Input = object(fmt.Sprintf(`%s,%s,"v%d":{}`, city, password, i+1), fmt.Sprint("v", i+1))
		a.Output = object(fmt.Sprintf(`"v%d":{}`, i))
		a.Turns = turns{teamtest.GivesData(fmt.Sprintf(`{"v%d":1}`, i))}
	})
}

// BenchmarkChain has each step wait for another, which is the most work for the engine and its store.
func BenchmarkChain(b *testing.B) {
	for _, count := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			f := newFixture(b, chainedAgents(count)...)
			for b.Loop() {
				f.finish(f.start("", ""), count)
			}
		})
	}
}

// BenchmarkFan has one step that all the others wait for, and one that waits for them all.
func BenchmarkFan(b *testing.B) {
	for _, count := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			f := newFixture(b, &agent{Name: "A"})
			for b.Loop() {
				f.finish(f.startShape("fan", count), count)
			}
		})
	}
}

// BenchmarkReview is what the window does to show a plan before it runs.
func BenchmarkReview(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			roster := rosterOf(b, chainedAgents(count)...)
			for b.Loop() {
				plan := planOf(b, roster, "", `{"city":"Oslo"}`)
				if err := plan.Check(roster); err != nil || team.InputForm(plan.Steps, roster) == nil || len(plan.Preview(roster).Steps) != count {
					b.Fatal(explain(err))
				}
			}
		})
	}
}

// BenchmarkPlanning drafts, checks and starts a plan of 50 steps, from 1,000 skills of 60 words each.
func BenchmarkPlanning(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := make([]string, 5000)
	for i := range vocabulary {
		for range 2 + random.IntN(3) {
			vocabulary[i] += string("bcdfghklmnprstvw"[random.IntN(16)]) + string("aeiou"[random.IntN(5)])
		}
	}

	words := func(count int) (text string) {
		for range count {
			text += vocabulary[random.IntN(1+random.IntN(len(vocabulary)))] + " "
		}
		return text
	}

	f := newFixture(b, newAgents(50, func(int, *agent) {})...)
	for _, s := range f.roster {
		s.Card.Skills = nil
		for i := range 20 {
			s.Card.Skills = append(s.Card.Skills, card.Skill{
				ID: fmt.Sprint(i), Name: words(3), Tags: []string{words(4), "job"}, Description: words(30), Examples: []string{words(22)},
				Input: card.NewContract(jsondoc.MustParse(object(city)), card.Inline),
			})
		}
	}

	request := "Do the job in " + words(1) + "for " + words(1)
	input := jsondoc.MustParse(`{"city":"Oslo"}`)
	for b.Loop() {
		r, err := f.teams.Start(team.Order{Plan: team.DraftPlan(team.Team{}, f.roster, request+", and the job", input), Roster: f.roster})
		b.StopTimer()
		f.must(err)
		f.finish(r, len(r.View().Steps))
		b.ReportMetric(float64(len(r.View().Steps)), "steps")
		b.StartTimer()
	}
}

// BenchmarkFollowUp times a turn that asks one member, which answers at once, over a real store. Of the team's
// members, some took part in the first turn and are kept. Its own metric leaves out the time of that member's step.
func BenchmarkFollowUp(b *testing.B) {
	for _, size := range []struct{ members, kept, earlierTurns int }{{4, 3, 1}, {4, 3, 200}, {1000, 3, 1}, {1000, 999, 1}} {
		b.Run(fmt.Sprintf("%d members, %d kept, after turn %d", size.members, size.kept, size.earlierTurns), func(b *testing.B) {
			c := newTalk(b, "", newAgents(size.members, func(i int, a *agent) {
				a.Input, a.Output = object(city), object(city)
				a.Turns = turns{teamtest.GivesData(`{"city":"Oslo"}`)}
				if i == 0 {
					a.Tags = []string{"job", "encore"}
				} else if i > size.kept {
					a.Tags = []string{"idle"}
				}
			})...)
			c.agents = nil

			say := func(text string) {
				c.must(c.send(team.Turn{Text: text}))
				awaitStatus(c.last)
			}

			say("Do the job")
			for range size.earlierTurns - 1 {
				say("Encore")
			}

			var worked time.Duration
			for b.Loop() {
				say("Encore")

				b.StopTimer()
				view := c.last.View()
				assertEqual(b, "the kept steps", size.kept, view.Counts().Kept)
				worked += view.Steps[0].Worked()
				b.StartTimer()
			}
			b.ReportMetric((b.Elapsed()-worked).Seconds()*1000/float64(b.N), "orchestration-ms")
		})
	}
}
