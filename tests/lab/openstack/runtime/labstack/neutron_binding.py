"""An ML2 mechanism driver with no dataplane behind it."""

from neutron.services.trunk.drivers import base as trunk
from neutron_lib import constants
from neutron_lib.api.definitions import portbindings
from neutron_lib.plugins.ml2 import api

from . import LINK_DOWN


class _Trunks(trunk.DriverBase):
    @property
    def is_loaded(self) -> bool:
        return True


class BindEverything(api.MechanismDriver):
    """Binds any port that names a host. The port is ACTIVE unless its guest is powered off."""

    def initialize(self) -> None:
        self._trunks = _Trunks("lab", [portbindings.VIF_TYPE_OTHER], ["vlan"], can_trunk_bound_port=True)

    @property
    def connectivity(self) -> str:
        return str(portbindings.CONNECTIVITY_L2)

    def bind_port(self, context: api.PortContext) -> None:
        down = (context.current.get(portbindings.PROFILE) or {}).get(LINK_DOWN)
        context.set_binding(
            context.segments_to_bind[0][api.ID],
            portbindings.VIF_TYPE_OTHER,
            {portbindings.CAP_PORT_FILTER: True},
            status=constants.PORT_STATUS_DOWN if down else constants.PORT_STATUS_ACTIVE,
        )
