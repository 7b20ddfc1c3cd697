package convert

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crosstest/crosstest/schemas"
)

// A logEntry is one RPC of a PULUMI_DEBUG_GRPC log. Recent CLIs log each RPC twice: when it starts and when it completes.
type logEntry struct {
	Method   string         `json:"method"`
	Progress string         `json:"progress"`
	Request  jsontext.Value `json:"request"`
	Response jsontext.Value `json:"response"`
	Errors   []string       `json:"errors"`
}

// An rpc is a completed call with decoded messages.
type rpc struct {
	position
	request, response *node
	rawRequest        jsontext.Value
	failed            bool
}

func (call rpc) getURN() string { return call.request.get("urn").getText() }

// A logReader splits a log into operations. It retains only the inputs and outputs of each resource, not the RPCs.
type logReader struct {
	*converter
	operations pulumiInput
	// current is the operation that later RPCs may belong to, or nil. byURN has its resources.
	current *operation
	byURN   map[string]*resource
	// hasMonitor is set if current has resource monitor RPCs. Excerpts in reports often have only provider RPCs.
	hasMonitor, programExited bool

	// checked has what the provider reported for each URN that is not yet registered, and invokeCounts numbers invokes.
	checked      map[string]*resource
	invokeCounts map[string]int
	// replacing has the URNs whose next Check belongs to a replacement.
	replacing map[string]bool
	providers map[string]*resource
	// prior has the resources that existed before the log. seen has those and the ones that the log creates.
	prior       []*resource
	seen        map[string]bool
	lastApplied *operation
}

// logHandlers has the RPCs that the reader uses, by service and method.
var logHandlers = map[string]func(*logReader, rpc){
	"LanguageRuntime/Run": (*logReader).handleRun, "ResourceMonitor/RegisterResource": (*logReader).handleRegister,
	"ResourceMonitor/ReadResource": (*logReader).handleReadResource, "ResourceMonitor/Invoke": (*logReader).handleInvoke,
	"ResourceProvider/CheckConfig": (*logReader).handleProviderConfig, "ResourceProvider/CheckConfig2": (*logReader).handleProviderConfig,
	"ResourceProvider/Configure": (*logReader).handleProviderConfig, "ResourceProvider/Invoke": (*logReader).handleProviderInvoke,
	"ResourceProvider/Check": (*logReader).handleCheck, "ResourceProvider/Diff": (*logReader).handleDiff,
	"ResourceProvider/Create": (*logReader).handleWrite, "ResourceProvider/Update": (*logReader).handleWrite,
	"ResourceProvider/Read": (*logReader).handleRead, "ResourceProvider/Delete": (*logReader).handleDelete,
}

// readLog reads the log whose first entry is value.
func (c *converter) readLog(stream *jsonStream, value jsontext.Value, at position) (input, error) {
	l := &logReader{converter: c, checked: map[string]*resource{}, replacing: map[string]bool{}, providers: map[string]*resource{}, seen: map[string]bool{}}
	var err error
	for err == nil {
		if err = l.handleEntry(value, at); err == nil {
			value, at, err = stream.readValue()
		}
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		c.addNote(at, "dropped the last entry, which is truncated")
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	l.finishOperation()
	if len(l.operations) == 0 {
		return nil, position{file: stream.path}.errorf("the log has no resource operation; did the command fail before its first resource?")
	}
	first := l.operations[0]
	if len(l.prior) == 0 && (first.kind == schemas.Apply || first.kind == schemas.Plan) {
		return l.operations, nil
	}
	prior := &operation{position: first.position, kind: schemas.Apply, isPriorState: true, resources: slices.Concat(l.listProviders(), l.prior)}
	return slices.Concat(pulumiInput{prior}, l.operations), nil
}

func (l *logReader) handleEntry(value jsontext.Value, at position) error {
	entry, err := decodeJSON[logEntry](value, at)
	handler := logHandlers[strings.TrimPrefix(entry.Method, "/pulumirpc.")]
	// Only the start of Run matters: its completion is missing if the engine crashed or the log was cut.
	isStart := entry.Progress == "request_started"
	if err != nil || handler == nil || entry.Request == nil || isStart && !strings.HasSuffix(entry.Method, "/Run") {
		return err
	}
	call := rpc{position: at, rawRequest: entry.Request, failed: len(entry.Errors) > 0}
	if call.request, err = decodeJSON[*node](entry.Request, at); err == nil && entry.Response != nil {
		call.response, err = decodeJSON[*node](entry.Response, at)
	}
	switch {
	case err != nil:
		return err
	case isStart:
		l.startProgram(at)
		l.setPreview(call.request.get("dryRun"))
		return nil
	case call.failed && strings.Contains(entry.Method, "ResourceProvider") && call.getURN() != "":
		l.addNote(at, "dropped the error of %s on %s; a fail block can reproduce it",
			entry.Method[strings.LastIndex(entry.Method, "/")+1:], newResourceFromURN(at, call.getURN()).name)
	}
	handler(l, call)
	return nil
}

func (l *logReader) startOperation(at position, kind schemas.StepKind) {
	l.finishOperation()
	l.current, l.byURN, l.invokeCounts = &operation{position: at, kind: kind}, map[string]*resource{}, map[string]int{}
	l.hasMonitor, l.programExited = false, false
	l.operations = append(l.operations, l.current)
}

// startProgram starts an operation that runs a program, unless one was just started.
func (l *logReader) startProgram(at position) {
	if !l.isInProgram() || len(l.byURN) > 0 {
		l.startOperation(at, schemas.Apply)
	}
	l.hasMonitor = true
}

func (l *logReader) isIn(kinds ...schemas.StepKind) bool {
	return l.current != nil && slices.Contains(kinds, l.current.kind)
}

func (l *logReader) isInProgram() bool {
	return l.isIn(schemas.Apply, schemas.Plan) && !l.programExited
}

func (l *logReader) setPreview(flag *node) {
	if flag.getText() == "true" {
		l.current.kind = schemas.Plan
	}
}

func (l *logReader) listProviders() []*resource {
	var providers []*resource
	for _, urn := range slices.Sorted(maps.Keys(l.providers)) {
		providers = append(providers, l.providers[urn])
	}
	return providers
}

func (l *logReader) finishOperation() {
	if l.isIn(schemas.Apply, schemas.Plan) {
		// A resource whose registration failed, or never completed, is known only from the provider's RPCs.
		for _, urn := range slices.Sorted(maps.Keys(l.checked)) {
			if l.byURN[urn] == nil {
				l.addResource(l.checked[urn])
			}
		}
		if l.current.kind == schemas.Apply {
			l.lastApplied = l.current
		}
		for _, r := range l.current.resources {
			if l.current.kind == schemas.Plan && !r.isInvoke {
				r.outputs = nil
			}
			l.seen[r.key] = l.seen[r.key] || l.current.kind == schemas.Apply
		}
		l.current.resources = slices.Concat(l.listProviders(), l.current.resources)
	}
	l.current = nil
	clear(l.checked)
	clear(l.replacing)
}

func (l *logReader) addResource(r *resource) {
	l.byURN[r.key] = r
	l.current.resources = append(l.current.resources, r)
}

// recordPriorState records a resource that the log refers to but does not create.
func (l *logReader) recordPriorState(call rpc, inputs, outputs *node) {
	urn := call.getURN()
	if i := slices.IndexFunc(l.prior, func(r *resource) bool { return r.key == urn }); i >= 0 && l.prior[i].outputs == nil {
		l.prior[i].id, l.prior[i].outputs = call.request.get("id").getText(), outputs
	}
	if l.seen[urn] || inputs.isEmpty() && outputs.isEmpty() {
		return
	}
	r := newResourceFromURN(call.position, urn)
	r.id, r.inputs, r.outputs = call.request.get("id").getText(), inputs, outputs
	r.inputsUnavailable = inputs == nil
	l.prior, l.seen[urn] = append(l.prior, r), true
}

func (l *logReader) handleRun(call rpc) {
	if !l.isInProgram() {
		return
	}
	l.setPreview(call.request.get("dryRun"))
	l.programExited = true
	failed := call.failed || call.response.get("error").getText() != "" || call.response.get("bail").getText() == "true"
	if failed && l.lastApplied != nil { // The engine deletes nothing after a failure.
		for _, r := range l.lastApplied.resources {
			if l.byURN[r.key] == nil && l.checked[r.key] == nil && !r.isProvider() && !r.isInvoke {
				l.addResource(new(*r))
			}
		}
	}
}

func (l *logReader) handleProviderConfig(call rpc) {
	r := newResourceFromURN(call.position, call.getURN())
	checkedInputs := cmp.Or(call.request.get("news"), call.request.get("newInputs"))
	if r.key == "" { // Older engines send no URN with Configure.
		for variable := range call.request.get("variables").entries {
			name, _, _ := strings.Cut(variable, ":")
			r = newResourceFromURN(call.position, "urn:pulumi:stack::project::"+providerTokenPrefix+name+"::default")
		}
		if slices.ContainsFunc(l.listProviders(), func(other *resource) bool { return other.token == r.token }) {
			return
		}
	}
	if r.isProvider() && (checkedInputs != nil || l.providers[r.key] == nil) {
		r.inputs = cmp.Or(checkedInputs, call.request.get("args"))
		l.providers[r.key] = r
	}
}

func (l *logReader) handleRegister(call rpc) {
	request := call.request
	token, name, urn := request.get("type").getText(), request.get("name").getText(), call.response.get("urn").getText()
	if token == stackToken {
		l.startProgram(call.position)
		return
	}
	if !l.isInProgram() || l.hasMonitor && l.byURN[urn] != nil {
		l.startOperation(call.position, schemas.Apply)
	}
	l.hasMonitor = true
	for checkedURN, r := range l.checked {
		if urn == "" && r.token == token && r.name == name { // The registration failed.
			urn = checkedURN
		}
	}
	r := cmp.Or(l.checked[urn], &resource{key: cmp.Or(urn, token+"::"+name)})
	delete(l.checked, urn)
	r.position, r.token, r.name, r.inputs = call.position, token, name, request.get("object")
	if request.get("custom").getText() != "true" {
		l.noteComponent(r)
		return
	}
	if r.id, r.outputs = call.response.get("id").getText(), call.response.get("object"); r.id == "" {
		r.outputs = nil
	}
	readRegistrationOptions(r, call)
	if r.isProvider() {
		l.providers[r.key] = r
		return
	}
	l.addResource(r)
	// The prior state has no options, so assume that they did not change.
	if i := slices.IndexFunc(l.prior, func(old *resource) bool { return old.key == urn }); i >= 0 && l.prior[i].timeouts == nil {
		readRegistrationOptions(l.prior[i], call)
		l.prior[i].importID, l.prior[i].aliasNames = "", nil
	}
}

func readRegistrationOptions(r *resource, call rpc) {
	request := call.request
	r.providerKey, r.importID = getProviderURN(request.get("provider").getText()), request.get("importId").getText()
	r.dependencies, r.ignoreChanges = request.get("dependencies").listTexts(), request.get("ignoreChanges").listTexts()
	r.deleteBeforeReplace = request.get("deleteBeforeReplace").getText() == "true"
	r.propertyDependencies, r.timeouts = map[string][]string{}, map[string]string{}
	for property, dependencies := range request.get("propertyDependencies").entries {
		if !dependencies.isEmpty() {
			r.propertyDependencies[property] = dependencies.get("urns").listTexts()
		}
	}
	for name, timeout := range request.get("customTimeouts").entries {
		if timeout.getText() != "" {
			r.timeouts[name] = timeout.text
		}
	}
	for _, alias := range slices.Concat(request.get("aliases").getItems(), request.get("aliasURNs").getItems()) {
		urn := cmp.Or(alias.get("urn"), alias).getText()
		r.aliasNames = append(r.aliasNames, cmp.Or(alias.get("spec").get("name").getText(), newResourceFromURN(call.position, urn).name))
	}
	members, _ := decodeJSON[map[string]jsontext.Value](call.rawRequest, call.position) // It was decoded before.
	r.droppedOptions = listUnsupportedOptions(members)
}

func (l *logReader) handleInvoke(call rpc) {
	if !l.isInProgram() {
		l.startOperation(call.position, schemas.Apply)
	}
	r := &resource{
		position: call.position, token: call.request.get("tok").getText(), isInvoke: true,
		inputs: call.request.get("args"), outputs: call.response.get("return"),
		providerKey: getProviderURN(call.request.get("provider").getText()),
	}
	if r.getPackage() != "pulumi" { // The engine implements these.
		l.invokeCounts[r.token]++
		r.name = "invoke_" + strconv.Itoa(l.invokeCounts[r.token])
		r.key = r.token + "::" + r.name
		l.addResource(r)
	}
}

func (l *logReader) handleProviderInvoke(call rpc) {
	if !l.hasMonitor {
		l.handleInvoke(call)
	}
}

func (l *logReader) handleReadResource(call rpc) {
	r := &resource{
		position: call.position, token: call.request.get("type").getText(), name: call.request.get("name").getText(),
		id: call.request.get("id").getText(), outputs: call.response.get("properties"),
	}
	l.operations = append(l.operations, &operation{position: call.position, kind: schemas.Get, resources: []*resource{r}})
}

// getChecked returns the record of a resource in the current program, for the provider's RPCs to fill in.
func (l *logReader) getChecked(call rpc) *resource {
	if !l.isInProgram() {
		l.startOperation(call.position, schemas.Apply)
	}
	if urn := call.getURN(); l.checked[urn] == nil {
		l.checked[urn] = newResourceFromURN(call.position, urn)
	}
	return l.checked[call.getURN()]
}

func (l *logReader) handleCheck(call rpc) {
	urn := call.getURN()
	if l.isIn(schemas.ImportStep) && l.byURN[urn] != nil {
		return
	}
	if l.replacing[urn] {
		delete(l.replacing, urn)
		return
	}
	if !l.hasMonitor && l.checked[urn] != nil {
		l.startOperation(call.position, schemas.Apply)
	}
	r := l.getChecked(call)
	r.inputs, r.checkedInputs = call.request.get("news"), call.response.get("inputs")
	if r.importID == "" {
		l.recordPriorState(call, call.request.get("olds"), nil)
	}
}

func (l *logReader) handleDiff(call rpc) {
	urn := call.getURN()
	if l.isIn(schemas.Refresh, schemas.ImportStep) && l.byURN[urn] != nil {
		return
	}
	// The engine also diffs the dependents of a replacement, without a Check.
	if l.hasMonitor && l.isInProgram() && l.checked[urn] == nil {
		return
	}
	r := l.getChecked(call)
	r.inputs, r.ignoreChanges = cmp.Or(r.inputs, call.request.get("news")), call.request.get("ignoreChanges").listTexts()
	r.replaceProperties = slices.Concat(call.response.get("stables").listTexts(), call.response.get("replaces").listTexts())
	l.replacing[urn] = !call.response.get("replaces").isEmpty()
	if r.importID == "" {
		l.recordPriorState(call, call.request.get("oldInputs"), call.request.get("olds"))
	}
}

// handleWrite handles Create and Update.
func (l *logReader) handleWrite(call rpc) {
	if l.hasMonitor && l.isInProgram() {
		l.setPreview(call.request.get("preview"))
		return
	}
	r := l.getChecked(call)
	delete(l.replacing, r.key)
	l.setPreview(call.request.get("preview"))
	r.inputs = cmp.Or(r.inputs, call.request.get("news"), call.request.get("properties"))
	r.id, r.outputs = cmp.Or(call.response.get("id"), call.request.get("id")).getText(), call.response.get("properties")
	l.recordPriorState(call, call.request.get("oldInputs"), call.request.get("olds"))
}

func (l *logReader) handleRead(call rpc) {
	urn, prior := call.getURN(), call.request.get("properties")
	isRefresh := !call.request.get("inputs").isEmpty() || !prior.isEmpty() && (!l.hasMonitor || !l.isInProgram())
	if call.failed || !isRefresh && l.hasMonitor && l.isInProgram() {
		// This is a .get or an import option, which the monitor's RPC describes. Neither object has a prior state.
		l.seen[urn] = l.seen[urn] || !call.failed
		return
	}
	r := newResourceFromURN(call.position, urn)
	if r.id, r.priorOutputs = call.request.get("id").getText(), prior; call.response.get("id").getText() != "" {
		r.outputs = cmp.Or(call.response.get("properties"), &node{kind: objectNode})
	}
	kind := schemas.ImportStep
	if isRefresh {
		kind = schemas.Refresh
	}
	runsProgram := l.hasMonitor && l.isInProgram() // refresh --run-program
	if !runsProgram && (!l.isIn(kind) || l.byURN[urn] != nil) {
		l.startOperation(call.position, kind)
	}
	l.recordPriorState(call, call.request.get("inputs"), prior)
	if l.seen[urn] = true; runsProgram {
		if last := l.operations[len(l.operations)-1]; last.kind != kind {
			l.operations = append(l.operations, &operation{position: call.position, kind: kind})
		}
		last := l.operations[len(l.operations)-1]
		last.resources = append(last.resources, r)
		return
	}
	l.addResource(r)
}

func (l *logReader) handleDelete(call rpc) {
	urn := call.getURN()
	// An update deletes the resources that its program omits or replaces. A destroy deletes the live objects.
	live := cmp.Or(l.byURN[urn], l.checked[urn])
	isLive := live != nil && live.id == call.request.get("id").getText() && (l.programExited || !l.hasMonitor)
	if !l.isIn(schemas.Destroy) && (!l.isIn(schemas.Apply) || isLive) {
		l.startOperation(call.position, schemas.Destroy)
	}
	l.recordPriorState(call, call.request.get("oldInputs"), call.request.get("properties"))
}
