function save_emulator(em, file, varargin)
    % SAVE_EMULATOR  Write an emulator in the format that every emuq language reads.
    %   emuq.save_emulator(EM, FILE) writes a file that C, Fortran, R, Rust and the emuq command can
    %   load. To keep an emulator only for MATLAB or Octave, save is enough.
    %
    %   A named emulator of one output is saved inside one of independent outputs, which holds the
    %   names. 'names', false writes it bare, which the C library's emuq_gp_ calls need.
    %
    %   See also emuq.load_emulator, emuq.export_emulator.
    em = emuq.internal.unpack('em', em, 'emulator');
    chosen = emuq.internal.options(struct('names', true), varargin);
    names = {{}, {}};
    if emuq.internal.flag('names', chosen.names)
        names = {own_names(em.inputs, 'x'), own_names(em.outputs, 'y')};
    end
    lists = {strjoin(names{1}, char(10)), strjoin(names{2}, char(10))};
    block_size = emuq_gateway('emulator_name_size', em.bytes, lists{:});
    named = emuq_gateway('emulator_name', em.bytes, lists{:}, block_size);
    [id, guard] = emuq.internal.block(named);
    emuq.internal.write_file(file, emuq.internal.saved(id));
end

function names = own_names(names, letter)
    if isequal(names, emuq.internal.stand_ins(letter, numel(names)))
        names = {};
    end
end
