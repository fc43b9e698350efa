package demo

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

var (
	equipmentStages = []stage{
		{"Choosing a laptop", 1500 * time.Millisecond},
		{"Installing the software", 3 * time.Second},
		{"Creating the account", 2 * time.Second},
		{"Tagging and packing the laptop", 1200 * time.Millisecond},
	}
	enrolmentStages = []stage{
		{"Opening the personnel file", 2 * time.Second},
		{"Checking the contract", 3500 * time.Millisecond},
		{"Adding the employee to the payroll", 3 * time.Second},
		{"Enrolling in the benefits plan", 3200 * time.Millisecond},
		{"Booking the orientation", 2 * time.Second},
	}
	deskStages = []stage{
		{"Finding a free desk", 1500 * time.Millisecond},
		{"Fitting the chair and monitor", 1700 * time.Millisecond},
		{"Printing the badge", 1500 * time.Millisecond},
	}
)

// hire is what each onboarding result repeats of its input.
type hire struct {
	Employee  string `json:"employee"`
	Role      string `json:"role,omitempty"`
	StartDate string `json:"startDate,omitempty"`
}

func (t *task) hire() hire {
	return hire{t.input.Get("employee").Str(), t.input.Get("role").Str(), t.input.Get("startDate").Str()}
}

func (h hire) serial(kind string) string {
	return fmt.Sprintf("SAMPLE-%s-%04d", kind, diceFor(kind, h.Employee).IntN(10000))
}

var (
	demandingRole = lazily(`(?i)analyst|engineer|developer|designer|scientist`)
	accountWord   = lazily(`[a-z0-9]+`)
)

func setUpEquipment(t *task) {
	h := t.hire()
	laptop := "Samplebook Light 13"
	if demandingRole().MatchString(h.Role) {
		laptop = "Samplebook Pro 16"
	}

	tag := h.serial("PC")
	account := cmp.Or(strings.Join(accountWord().FindAllString(fold(h.Employee), -1), "."), strings.ToLower(tag)) + "@example.com"
	t.narrate(fmt.Sprintf("## Equipment for %s\n\n- Laptop: **%s**, tagged %s\n- Account: `%s`", plain.Replace(h.Employee), laptop, tag, account))

	finish(t, "equipment", struct {
		hire
		AssetTag string `json:"assetTag"`
		Laptop   string `json:"laptop"`
		Account  string `json:"account"`
	}{h, tag, laptop, account})
}

func enrolEmployee(t *task) {
	h := t.hire()
	id := h.serial("EMP")
	dice := diceFor(h.Employee, h.Role)
	plan := []string{"Standard", "Plus", "Flexible"}[dice.IntN(3)]
	orientation := fmt.Sprintf("%s at %d:00", cmp.Or(h.StartDate, "The first day"), 9+dice.IntN(3))
	t.narrate(fmt.Sprintf("## %s is enrolled\n\n- Employee ID: **%s**\n- Benefits plan: %s\n- Orientation: %s", plain.Replace(h.Employee), id, plan, orientation))

	finish(t, "enrolment", struct {
		hire
		EmployeeID   string `json:"employeeId"`
		BenefitsPlan string `json:"benefitsPlan"`
		Orientation  string `json:"orientation"`
	}{h, id, plan, orientation})
}

func prepareDesk(t *task) {
	h := t.hire()
	dice := diceFor("desk", h.Employee)
	desk := fmt.Sprintf("Floor %d, desk %d", 1+dice.IntN(5), 1+dice.IntN(40))
	badge := h.serial("BADGE")
	t.narrate(fmt.Sprintf("## A desk for %s\n\n- Desk: **%s**\n- Badge: %s", plain.Replace(h.Employee), desk, badge))

	finish(t, "desk", struct {
		hire
		Desk       string `json:"desk"`
		Badge      string `json:"badge"`
		AssetTag   string `json:"assetTag,omitempty"`
		EmployeeID string `json:"employeeId,omitempty"`
	}{h, desk, badge, t.input.Get("assetTag").Str(), t.input.Get("employeeId").Str()})
}
