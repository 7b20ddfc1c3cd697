package crosstests

import (
	"fmt"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

type moduleDirectory struct {
	name, dir string
	arguments HCL
}

// Module calls the Terraform module in dir. arguments is the body of the module block.
func Module(name, dir string, arguments HCL) Part { return moduleDirectory{name, dir, arguments} }

func (m moduleDirectory) declare(b *builder, config *schemas.Config) error {
	call := fmt.Sprintf("module %s {\n%s\n}", trace.Quote(m.name), m.arguments)
	if err := schemas.ParseConfigInto(config, b.getStepLabel()+", module."+m.name, []byte(call)); err != nil {
		return err
	}
	return schemas.ReadModule(&config.Module(m.name).Config, m.dir)
}
