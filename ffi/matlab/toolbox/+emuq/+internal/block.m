function [id, guard] = block(from)
    % BLOCK  Opens a block of a size, or a copy of a raw one. It lasts as long as GUARD does.
    id = emuq_gateway('.open', from);
    guard = onCleanup(@() emuq_gateway('.close', id));
end
