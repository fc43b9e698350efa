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

// hire is the part of the input that each onboarding result repeats.
type hire struct {
	Employee  string `json:"employee"`
	Role      string `json:"role,omitempty"`
	StartDate string `json:"startDate,omitempty"`
}

func hireOf(t *task) hire {
	return hire{
		Employee:  t.input.Get("employee").Str(),
		Role:      t.input.Get("role").Str(),
		StartDate: t.input.Get("startDate").Str(),
	}
}

// serialNumber returns an id such as SAMPLE-PC-0042, which is the same for the same employee.
func (h hire) serialNumber(kind string) string {
	return fmt.Sprintf("SAMPLE-%s-%04d", kind, seededRand(kind, h.Employee).IntN(10000))
}

var (
	technicalRole = newPattern(`(?i)analyst|engineer|developer|designer|scientist`)
	usernameWord  = newPattern(`[a-z0-9]+`)
)

type equipmentResult struct {
	hire
	AssetTag string `json:"assetTag"`
	Laptop   string `json:"laptop"`
	Account  string `json:"account"`
}

func setUpEquipment(t *task) {
	h := hireOf(t)
	assetTag := h.serialNumber("PC")

	laptop := "Samplebook Light 13"
	if technicalRole().MatchString(h.Role) {
		laptop = "Samplebook Pro 16"
	}

	nameWords := usernameWord().FindAllString(normalize(h.Employee), -1)
	username := strings.Join(nameWords, ".")
	if username == "" {
		username = strings.ToLower(assetTag)
	}
	account := username + "@example.com"

	t.streamSummary(fmt.Sprintf("## Equipment for %s\n\n- Laptop: **%s**, tagged %s\n- Account: `%s`",
		escapeMarkdown(h.Employee), laptop, assetTag, account))

	finish(t, "equipment", equipmentResult{
		hire:     h,
		AssetTag: assetTag,
		Laptop:   laptop,
		Account:  account,
	})
}

var benefitsPlans = []string{"Standard", "Plus", "Flexible"}

type enrolmentResult struct {
	hire
	EmployeeID   string `json:"employeeId"`
	BenefitsPlan string `json:"benefitsPlan"`
	Orientation  string `json:"orientation"`
}

func enrolEmployee(t *task) {
	h := hireOf(t)
	id := h.serialNumber("EMP")

	random := seededRand(h.Employee, h.Role)
	plan := benefitsPlans[random.IntN(len(benefitsPlans))]
	hour := 9 + random.IntN(3)
	orientation := fmt.Sprintf("%s at %d:00", cmp.Or(h.StartDate, "The first day"), hour)

	t.streamSummary(fmt.Sprintf("## %s is enrolled\n\n- Employee ID: **%s**\n- Benefits plan: %s\n- Orientation: %s",
		escapeMarkdown(h.Employee), id, plan, orientation))

	finish(t, "enrolment", enrolmentResult{
		hire:         h,
		EmployeeID:   id,
		BenefitsPlan: plan,
		Orientation:  orientation,
	})
}

type deskResult struct {
	hire
	Desk       string `json:"desk"`
	Badge      string `json:"badge"`
	AssetTag   string `json:"assetTag,omitempty"`
	EmployeeID string `json:"employeeId,omitempty"`
}

func prepareDesk(t *task) {
	h := hireOf(t)
	badge := h.serialNumber("BADGE")

	random := seededRand("desk", h.Employee)
	floor := 1 + random.IntN(5)
	deskNumber := 1 + random.IntN(40)
	desk := fmt.Sprintf("Floor %d, desk %d", floor, deskNumber)

	t.streamSummary(fmt.Sprintf("## A desk for %s\n\n- Desk: **%s**\n- Badge: %s",
		escapeMarkdown(h.Employee), desk, badge))

	finish(t, "desk", deskResult{
		hire:       h,
		Desk:       desk,
		Badge:      badge,
		AssetTag:   t.input.Get("assetTag").Str(),
		EmployeeID: t.input.Get("employeeId").Str(),
	})
}
